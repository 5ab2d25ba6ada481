package dev.winnow.proxy;

import dev.winnow.proxy.server.settings.SettingException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the proxy until it is told to stop. */
@Command(
    name = "proxy",
    description = "Gives MySQL and PostgreSQL clients in any language Winnow's tolerance.",
    modelTransformer = Flags.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100)
public final class ProxyCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  private CommandSpec spec;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A properties file of these settings and Winnow's options. Flags outrank it.")
  private @Nullable Path config;

  @Option(names = "-o", paramLabel = "OPTION=VALUE", description = "One of Winnow's options.")
  private List<String> options = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    try {
      run(Flags.gather(spec, config, options));
      return ExitCode.OK;
    } catch (SettingException mistake) {
      spec.commandLine().getErr().println("winnow: " + mistake.getMessage());
      return ExitCode.USAGE;
    } catch (IOException failure) {
      spec.commandLine().getErr().println("winnow: " + failure.getMessage());
      return ExitCode.SOFTWARE;
    }
  }

  private void run(Map<String, String> given) throws IOException, InterruptedException {
    try (LogHandler log = new LogHandler(spec.commandLine().getErr());
        StopSignal stop = new StopSignal();
        Proxy proxy = Proxy.start(given)) {
      spec.commandLine().getOut().println(proxy.announcement());
      stop.await();
    }
  }
}
