package dev.winnow.cli.command;

import java.io.PrintWriter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Prints for people. Text from a file or a database cannot move the cursor or reorder a line. */
public record Terminal(PrintWriter out, PrintWriter err) {
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\u061c\\u200e\\u200f\\u2028-\\u202e\\u2066-\\u2069]");

  public static Terminal of(CommandLine command) {
    return new Terminal(command.getOut(), command.getErr());
  }

  /** The terminal of a command, whose {@code @Spec} field picocli has filled. */
  public static Terminal of(@Nullable CommandSpec spec) {
    return of(Objects.requireNonNull(spec).commandLine());
  }

  /** Spells control characters, line ends among them, as JSON does. */
  public static String printable(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(found -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)));
  }

  /** The start of a long text. */
  public static String shortened(String text, int most) {
    return text.length() <= most
        ? text
        : text.substring(0, Character.isLowSurrogate(text.charAt(most)) ? most - 1 : most) + "...";
  }

  /** A count with its noun: "1 record", "2 records". */
  public static String counted(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** Prints one line of the result. */
  public void say(String line) {
    out.println(printable(line));
    out.flush();
  }

  /** Prints a message, of any number of lines, apart from the result. */
  public void warn(String message) {
    ("winnow: " + message).lines().forEach(line -> err.println(printable(line)));
    err.flush();
  }

  /** Prints rows in columns. The first is the heading; numbers are set to the right. */
  public void table(List<? extends List<?>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<?> row : rows) {
      Arrays.setAll(widths, i -> Math.max(widths[i], printable(row.get(i).toString()).length()));
    }
    List<?> last = rows.get(rows.size() - 1);
    for (List<?> row : rows) {
      StringJoiner line = new StringJoiner("  ");
      for (int i = 0; i < widths.length; i++) {
        String cell = printable(row.get(i).toString());
        String padding = " ".repeat(widths[i] - cell.length());
        line.add(last.get(i) instanceof Number ? padding + cell : cell + padding);
      }
      say(line.toString().stripTrailing());
    }
  }
}
