package dev.winnow.internal.wrapper;

import dev.winnow.Report;
import dev.winnow.WinnowScope;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.Scope;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** A scope as the application holds it. */
final class ScopeWrapper implements WinnowScope {
  private final ConnectionContext context;
  private final Scope scope;

  private ScopeWrapper(ConnectionContext context, Scope scope) {
    this.context = context;
    this.scope = scope;
  }

  static WinnowScope open(ConnectionContext context, Map<String, ?> options) throws SQLException {
    Map<String, String> given = new HashMap<>();
    options.forEach((name, value) -> given.put(name, value.toString()));
    LoadSession session = context.session();
    return context.call(
        () -> new ScopeWrapper(context, session.openScope(session.options().with(given))));
  }

  @Override
  public Report report() {
    return context.underLock(scope::report);
  }

  @Override
  public void close() throws SQLException {
    context.run(() -> context.session().closeScope(scope));
  }
}
