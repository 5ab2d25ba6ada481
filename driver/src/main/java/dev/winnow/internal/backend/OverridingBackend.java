package dev.winnow.internal.backend;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A backend that can write under other settings than its client's. The client never sees them, and
 * neither does a write that has not asked for them.
 */
public interface OverridingBackend extends Backend {
  /** A look at the session, while it still shows what a statement has left in it. */
  interface Inspection {
    /** Is given the index, among the write's rows, of the statement's first. */
    void after(int firstRow) throws DatabaseError;
  }

  /**
   * Runs a write under these settings.
   *
   * @param inspection follows each statement at once, if this backend has prepared the write
   */
  List<WriteResult> write(
      PreparedWrite write, List<SettingOverride> settings, @Nullable Inspection inspection)
      throws DatabaseError;

  /** Runs a statement so that nothing need be sent between it and the client's next. */
  void executeAsClient(String sql) throws DatabaseError;
}
