package dev.winnow.internal.engine;

import dev.winnow.internal.ledger.Checkpoint;
import dev.winnow.internal.reject.RejectRecord;
import java.time.ZoneId;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gives each reject its id, and says which load it belongs to. */
final class RejectOrigins {
  private @Nullable UUID load;
  private long count;

  RejectRecord.Origin next(@Nullable CheckpointProgress checkpointProgress) {
    load = load == null ? UUID.randomUUID() : load;
    // Counted on from a random one, so that the reject table's index grows at one place.
    UUID id = new UUID(load.getMostSignificantBits(), load.getLeastSignificantBits() + ++count);
    String zone = ZoneId.systemDefault().getId();
    if (checkpointProgress == null) {
      return new RejectRecord.Origin(id.toString(), load.toString(), zone, null, null);
    }
    Checkpoint checkpoint = checkpointProgress.checkpoint();
    return new RejectRecord.Origin(
        id.toString(), checkpoint.id(), zone, checkpoint.name(), checkpointProgress.commit());
  }
}
