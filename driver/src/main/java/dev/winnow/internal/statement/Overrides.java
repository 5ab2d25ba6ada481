package dev.winnow.internal.statement;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.OverridingBackend;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.SettingOverride;
import dev.winnow.internal.backend.WriteResult;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The settings that a backend has overridden in its session. They stay until others are wanted, so
 * that a run of writes pays for them once.
 */
public final class Overrides {
  /** Runs a statement in the session. */
  public interface Runner {
    void run(String sql) throws DatabaseError;
  }

  private final Runner session;
  private List<SettingOverride> inForce = List.of();
  private boolean writing;
  private OverridingBackend.@Nullable Inspection inspection;

  public Overrides(Runner session) {
    this.session = session;
  }

  /** As {@link OverridingBackend#write}. */
  public List<WriteResult> write(
      PreparedWrite write,
      List<SettingOverride> settings,
      OverridingBackend.@Nullable Inspection each)
      throws DatabaseError {
    use(settings);
    writing = true;
    inspection = each;
    try {
      return write.write();
    } finally {
      writing = false;
      inspection = null;
    }
  }

  /** Comes before every insert, so that one which has asked for nothing gets the client's. */
  public void beforeInsert() throws DatabaseError {
    if (!writing) {
      undo();
    }
  }

  /** Whether each statement must be sent alone, and be followed by {@link #afterStatement}. */
  public boolean inspecting() {
    return inspection != null;
  }

  public void afterStatement(int firstRow) throws DatabaseError {
    if (inspection != null) {
      inspection.after(firstRow);
    }
  }

  /** Leaves the session as the client has set it. */
  public void undo() throws DatabaseError {
    if (!inForce.isEmpty()) {
      use(List.of());
    }
  }

  private void use(List<SettingOverride> wanted) throws DatabaseError {
    if (!wanted.equals(inForce)) {
      StringJoiner set = new StringJoiner(", ", "SET ", "");
      inForce.stream().filter(each -> !wanted.contains(each)).forEach(each -> set.add(each.undo()));
      wanted.stream()
          .filter(each -> !inForce.contains(each))
          .forEach(each -> set.add(each.apply()));
      session.run(set.toString());
      inForce = wanted;
    }
  }
}
