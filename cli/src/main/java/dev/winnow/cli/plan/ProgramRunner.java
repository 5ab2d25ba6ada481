package dev.winnow.cli.plan;

import dev.winnow.cli.plan.definition.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs the programs of {@code command} tasks. */
final class ProgramRunner {
  private static final int TENTHS_BEFORE_KILL = 50;

  private ProgramRunner() {}

  static StepResult run(Work.Command command, Path folder, CancelScope scope)
      throws InterruptedException {
    List<String> arguments = new ArrayList<>(command.arguments());
    String program = arguments.get(0);
    // Systems differ on where a relative program is looked for.
    if (program.contains("/")) {
      arguments.set(0, folder.resolve(program).toString());
    }
    ProcessBuilder builder =
        new ProcessBuilder(arguments)
            .directory(folder.toFile())
            .redirectOutput(ProcessBuilder.Redirect.INHERIT)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().remove("WINNOW_PASSWORD");
    Process process;
    try {
      process = builder.start();
      process.getOutputStream().close();
    } catch (IOException failure) {
      return StepResult.failed(
          failure.getMessage() + ". Check the program's name and its permissions.");
    }
    try (CancelScope.Watch watch = scope.whenEnded(tenths -> end(process, tenths))) {
      int code = process.waitFor();
      // A program that was asked to end may say 0 with its work half done.
      if (scope.ended()) {
        return StepResult.STOPPED;
      }
      return code == 0
          ? StepResult.DONE
          : StepResult.failed("The command ended with exit code " + code + ".");
    }
  }

  private static void end(Process process, int tenths) {
    if (tenths == 0 || tenths >= TENTHS_BEFORE_KILL) {
      // The parent first, lest it take a child's end for a reason to go on.
      List<ProcessHandle> all =
          Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
      all.forEach(tenths == 0 ? ProcessHandle::destroy : ProcessHandle::destroyForcibly);
    }
  }
}
