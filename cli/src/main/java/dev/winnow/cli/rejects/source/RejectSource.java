package dev.winnow.cli.rejects.source;

import java.io.IOException;
import java.sql.SQLException;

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

  /** Names it for people. */
  String name();

  void read(Reader reader) throws IOException, SQLException;
}
