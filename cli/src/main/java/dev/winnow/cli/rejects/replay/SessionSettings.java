package dev.winnow.cli.rejects.replay;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.SessionProfile;
import dev.winnow.internal.reject.SessionReader;
import dev.winnow.internal.wrapper.DirectConnection;
import dev.winnow.internal.wrapper.LoadConnection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Gives the replay's session the settings under which each row was first sent. */
final class SessionSettings {
  private final LoadConnection connection;
  private final List<SessionProfile.Setting> known;
  private final Map<String, String> initial;
  private final Map<String, String> current;

  /** Takes the session's present settings for those of records that state none. */
  SessionSettings(LoadConnection connection) throws DatabaseError {
    DirectConnection direct = connection.direct();
    this.connection = connection;
    this.known = direct.dialect().sessionProfile().settings();
    this.initial = new SessionReader(direct.backend(), direct.dialect()).read(true).settings();
    this.current = new HashMap<>(initial);
  }

  /**
   * Cuts the entries into parts to be sent one after the other, at each load that has other
   * settings than the one before. So a hierarchy seldom spans a change.
   */
  List<List<ReplayEntry>> parts(List<ReplayEntry> entries) {
    List<List<ReplayEntry>> parts = new ArrayList<>();
    Map<String, List<ReplayEntry>> byLoad = new HashMap<>();
    Map<String, String> last = null;
    for (ReplayEntry entry : entries) {
      if (!byLoad.containsKey(entry.origin().load())) {
        if (!of(entry).equals(last)) {
          last = of(entry);
          parts.add(new ArrayList<>());
        }
        byLoad.put(entry.origin().load(), parts.get(parts.size() - 1));
      }
      Objects.requireNonNull(byLoad.get(entry.origin().load())).add(entry);
    }
    return parts;
  }

  boolean fit(ReplayEntry entry) {
    return current.equals(of(entry));
  }

  /** Fails if no statement can give the session this entry's settings. */
  void requirePossible(ReplayEntry entry) throws UnsendableRecord {
    Map<String, String> wanted = entry.origin().settings();
    String times = wanted.get(SessionReader.CLIENT_TIMES);
    if (times != null && !times.equals(initial.get(SessionReader.CLIENT_TIMES))) {
      throw new UnsendableRecord(
          "its load's client sent times otherwise than this one. Give --url the load's options for times, such as serverTimezone, or remove client_times from its settings.");
    }
    if (!initial.keySet().containsAll(wanted.keySet())) {
      throw new UnsendableRecord(
          "it has a setting that this database lacks. Write its dates as 2024-12-31, and remove its settings.");
    }
  }

  /** No hierarchy may be open, since the driver may have to write its rows again. */
  void changeFor(ReplayEntry entry) throws SQLException, UnsendableRecord {
    Map<String, String> wanted = of(entry);
    for (SessionProfile.Setting setting : known) {
      String value = Objects.requireNonNull(wanted.get(setting.name()));
      if (!value.equals(current.get(setting.name()))) {
        set(setting, value);
        current.put(setting.name(), value);
      }
    }
  }

  private void set(SessionProfile.Setting setting, String value)
      throws SQLException, UnsendableRecord {
    Savepoint before = connection.jdbc().setSavepoint();
    try (PreparedStatement set = connection.jdbc().prepareStatement(setting.assignment())) {
      set.setString(1, value);
      set.execute();
    } catch (SQLException refused) {
      try {
        connection.undo(before);
      } catch (SQLException transactionLost) {
        refused.addSuppressed(transactionLost);
        throw refused;
      }
      throw new UnsendableRecord(
          "the database will not take its %s (%s). Correct that in its settings."
              .formatted(setting.name(), Terminal.shortened(Failure.firstLine(refused), 200)));
    }
    connection.jdbc().releaseSavepoint(before);
  }

  private Map<String, String> of(ReplayEntry entry) {
    Map<String, String> settings = new HashMap<>(initial);
    settings.putAll(entry.origin().settings());
    return settings;
  }
}
