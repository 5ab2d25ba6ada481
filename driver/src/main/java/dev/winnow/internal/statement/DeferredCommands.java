package dev.winnow.internal.statement;

import java.util.ArrayList;
import java.util.List;

/**
 * Transaction commands that wait, and go in front of the next statement, which saves them a round
 * trip of their own. A savepoint that is released or rolled back to while it waits is never sent.
 */
public final class DeferredCommands {
  private static final String BEGIN = "BEGIN";
  private static final String SET = "SAVEPOINT ";

  private final List<String> waiting = new ArrayList<>();

  public void begin() {
    waiting.add(BEGIN);
  }

  public void savepoint(String name) {
    waiting.add(SET + name);
  }

  /** Drops all since a savepoint; false if the server has it, and so must roll back itself. */
  public boolean rollBackTo(String name) {
    int unsent = waiting.lastIndexOf(SET + name);
    waiting.subList(unsent + 1, waiting.size()).clear();
    return unsent >= 0;
  }

  /** Releasing a savepoint releases the later ones with it. */
  public void release(String name) {
    int unsent = waiting.lastIndexOf(SET + name);
    waiting.subList(Math.max(0, unsent), waiting.size()).clear();
    if (unsent < 0) {
      waiting.add("RELEASE SAVEPOINT " + name);
    }
  }

  /** The transaction is about to end, and its savepoints with it. */
  public void dropSavepoints() {
    waiting.removeIf(command -> !command.equals(BEGIN));
  }

  public boolean any() {
    return !waiting.isEmpty();
  }

  /**
   * Whether a savepoint has yet to be set. Only that cannot wait past another party's statement.
   */
  public boolean setsSavepoint() {
    return any() && waiting.get(waiting.size() - 1).startsWith(SET);
  }

  /** The commands as one text. They wait on. */
  public String script() {
    return String.join(";", waiting);
  }

  /** The commands, which wait no longer. */
  public List<String> take() {
    List<String> taken = any() ? List.copyOf(waiting) : List.of();
    waiting.clear();
    return taken;
  }
}
