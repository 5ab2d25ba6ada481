package dev.winnow.cli.rejects.source;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.internal.options.Options;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** Where rejects are stored. It is read one record at a time, and may be read again. */
public sealed interface RejectSource permits RejectFileSource, RejectTableSource {
  /** Takes what is read, in order. */
  interface Reader {
    void record(StoredReject reject) throws IOException;

    /**
     * Takes a record that cannot be read.
     *
     * @param complaint names the record and says what is wrong
     * @param line its bytes in the file; empty in a table, or if it is too long to hold
     */
    void unreadable(String complaint, byte[] line) throws IOException;
  }

  /** Where these options send rejects. */
  static RejectSource of(DatabaseOptions database, Options options) {
    String table = options.rejectTable();
    return table == null
        ? new RejectFileSource(Objects.requireNonNull(options.rejectFile()), options.errorFields())
        : new RejectTableSource(database, table, options.errorFields());
  }

  /** False before a first reject has made it. */
  boolean exists() throws SQLException;

  /** Dismisses the records with these ids, or opens them again. */
  void setState(RejectState state, List<String> ids) throws IOException, SQLException;

  /** Names it for people. */
  String name();

  void read(Reader reader) throws IOException, SQLException;
}
