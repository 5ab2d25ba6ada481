package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import dev.winnow.cli.loader.SpillFile;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.options.Options;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Holds the source as it was read, so that rows need no memory and later edits do no harm. */
record RecordSpool(SpillFile file, Options.ErrorFieldNames names) {
  /** Stores a record, or a part of one, and gives its place. */
  long add(JsonNode json) throws IOException {
    return file.add(Json.bytes(json));
  }

  StoredReject record(ReplayEntry entry) throws IOException {
    try {
      return StoredReject.of(json(entry.stored()), entry.place(), names);
    } catch (UnreadableRecord checkedBefore) {
      throw new IllegalStateException(checkedBefore);
    }
  }

  ObjectNode json(long place) throws IOException {
    try {
      return (ObjectNode) Json.parse(new String(file.read(place), StandardCharsets.UTF_8));
    } catch (UnreadableRecord damaged) {
      throw new IOException("The replay's temporary file is damaged.", damaged);
    }
  }
}
