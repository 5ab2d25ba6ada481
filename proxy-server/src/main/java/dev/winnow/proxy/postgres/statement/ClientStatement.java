package dev.winnow.proxy.postgres.statement;

import dev.winnow.internal.engine.Command;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.proxy.load.ShownTable;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.rows.WireInsert;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one of the client's statements is to the proxy. It holds no state, and so can be kept. */
public sealed interface ClientStatement {
  /**
   * An INSERT of rows that are spelled out or bound.
   *
   * @param sources for each {@code ?} of the insert's text, the index of the client's parameter
   */
  record Insertion(String sql, WireInsert insert, List<Integer> sources)
      implements ClientStatement {}

  /** Transaction control. */
  record Control(Command command, Recognised.Control meaning) implements ClientStatement {}

  /**
   * A COPY FROM STDIN.
   *
   * @param statement null if it is not understood, and so is relayed
   */
  record Copy(Forwarded plain, @Nullable CopyStatement statement) implements ClientStatement {}

  /**
   * Sets one of Winnow's options.
   *
   * @param value null for the one that the connection began with
   * @param local whether it holds only for the transaction
   */
  record SetOption(String tag, String name, @Nullable String value, boolean local)
      implements ClientStatement {}

  /** Shows one of Winnow's options, or a result of the latest scope. */
  record ShowOption(String name) implements ClientStatement {
    public RowDescription shape() {
      return new RowDescription(
          ShownTable.columns(name).stream()
              .map(column -> RowDescription.Entry.own(column.name(), column.numeric()))
              .toList());
    }
  }

  /** A statement that the server would take, but that would not do what it says. */
  record Unsupported(String reason) implements ClientStatement {}

  /**
   * A statement for the server.
   *
   * @param subject the prepared statement that it executes or deallocates; else empty
   * @param settingParameters the indexes of the parameters that name a setting for set_config
   */
  record Forwarded(Command command, Kind kind, String subject, List<Integer> settingParameters)
      implements ClientStatement {

    /** One whose text the proxy has not seen. */
    public static final Forwarded UNKNOWN =
        new Forwarded(Command.WRITE, Kind.ROUTINE, "", List.of());

    /** What it asks of the proxy, beside what its command means for the load. */
    public enum Kind {
      OTHER,
      /** It may alter tables unseen. */
      ROUTINE,
      /** It may ask for data. */
      COPY,
      DEALLOCATE,
      DEALLOCATE_ALL,
      RESET_ALL,
      DISCARD_ALL
    }
  }
}
