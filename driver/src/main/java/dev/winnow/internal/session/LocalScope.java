package dev.winnow.internal.session;

import dev.winnow.Report;
import dev.winnow.internal.engine.Savepoints;
import dev.winnow.internal.options.Options;
import java.util.ArrayList;
import java.util.List;

/** A scope that ends by itself, as a setting made by SET LOCAL does. */
public final class LocalScope {
  private final Scope scope;
  private final Options options;
  private final long firstPosition;
  // The client's savepoints that were set while this was the innermost scope.
  private final List<Savepoints.Mark> savepoints = new ArrayList<>(0);
  private boolean open = true;

  LocalScope(Scope scope, Options options, long firstPosition) {
    this.scope = scope;
    this.options = options;
    this.firstPosition = firstPosition;
  }

  public Report report() {
    return scope.report();
  }

  public Options options() {
    return options;
  }

  /** The position of its first row among all of the borrowing's. */
  public long firstPosition() {
    return firstPosition;
  }

  public boolean isOpen() {
    return open;
  }

  Scope scope() {
    return scope;
  }

  List<Savepoints.Mark> savepoints() {
    return savepoints;
  }

  void ended() {
    open = false;
  }
}
