package dev.winnow.cli.plan.definition;

import dev.winnow.cli.command.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;

/** A plan's file as YAML, and the wording of mistakes in it. */
public record PlanFile(Path path) {
  private static final int MAX_BYTES = 2 << 20;

  Node read() throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(path)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    }
    if (bytes.length > MAX_BYTES) {
      throw Failure.wrongUse(path + " is larger than 2 MB, which no plan may be.");
    }
    LoadSettings settings =
        LoadSettings.builder()
            // PlanSize limits what the aliases stand for.
            .setMaxAliasesForCollections(Integer.MAX_VALUE)
            // With a small buffer, a long text is copied again for each part of it.
            .setBufferSize(bytes.length + 1)
            .build();
    try {
      checkSize(new Parse(settings).parseInputStream(new ByteArrayInputStream(bytes)));
      return new Compose(settings)
          .composeInputStream(new ByteArrayInputStream(bytes))
          .orElseThrow(() -> mistake(1, "the plan is empty; start it with name, url and serial."));
    } catch (MarkedYamlEngineException malformed) {
      // Not its message, which quotes the line, and so perhaps a password.
      throw mistake(
          line(malformed.getProblemMark()),
          "this is not YAML: %s. Indent with spaces, and put quotes around text that has \": \", braces or brackets."
              .formatted(malformed.getProblem()));
    } catch (YamlEngineException unreadable) {
      throw Failure.wrongUse(
          unreadable.getCause() instanceof CharacterCodingException
              ? path + " is not UTF-8. Save it in that encoding."
              : path + " is not YAML: " + unreadable.getMessage());
    }
  }

  public Failure mistake(int line, String what) {
    return Failure.wrongUse(path + ", line " + line + ": " + what);
  }

  static int line(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }

  /** The composer calls itself for each level and keeps each value, so stack or heap would end. */
  private void checkSize(Iterable<Event> events) {
    int depth = 0;
    int values = 0;
    for (Event event : events) {
      depth +=
          event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
      if (depth > PlanSize.MAX_DEPTH) {
        throw PlanSize.tooDeep(this, line(event.getStartMark()));
      }
      if (event instanceof NodeEvent && ++values > PlanSize.MAX_VALUES) {
        throw PlanSize.tooManyValues(this, line(event.getStartMark()));
      }
    }
  }
}
