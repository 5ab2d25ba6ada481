package dev.winnow.proxy.postgres.backend;

import java.util.ArrayList;
import java.util.List;

/** Transaction commands that wait, and ride in front of the next statement to the server. */
final class DeferredCommands {
  private static final String BEGIN = "BEGIN";
  private static final String SET = "SAVEPOINT ";

  private final List<String> waiting = new ArrayList<>();

  void begin() {
    waiting.add(BEGIN);
  }

  void savepoint(String name) {
    waiting.add(SET + name);
  }

  /** Drops all since a savepoint; false if the server has it, and so must roll back itself. */
  boolean rollBackTo(String name) {
    int unsent = waiting.lastIndexOf(SET + name);
    waiting.subList(unsent + 1, waiting.size()).clear();
    return unsent >= 0;
  }

  void release(String name) {
    int unsent = waiting.lastIndexOf(SET + name);
    waiting.subList(Math.max(0, unsent), waiting.size()).clear();
    if (unsent < 0) {
      waiting.add("RELEASE SAVEPOINT " + name);
    }
  }

  /** The transaction is about to end, and its savepoints with it. */
  void dropSavepoints() {
    waiting.removeIf(command -> !command.equals(BEGIN));
  }

  boolean any() {
    return !waiting.isEmpty();
  }

  /** These statements, after the commands that wait. */
  List<OwnStatement> before(List<OwnStatement> requests) {
    List<OwnStatement> all = new ArrayList<>(waiting.size() + requests.size());
    waiting.forEach(command -> all.add(OwnStatement.command(command)));
    waiting.clear();
    all.addAll(requests);
    return all;
  }
}
