package dev.winnow.it.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** One run of the command line, in this process. */
record Run(int exitCode, String out, String err) {
  static Run of(List<String> arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        Winnow.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(arguments.toArray(String[]::new));
    return new Run(exitCode, out.toString(), err.toString());
  }

  Run done() {
    assertThat(exitCode).as(err).isZero();
    return this;
  }
}
