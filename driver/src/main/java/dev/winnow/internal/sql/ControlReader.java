package dev.winnow.internal.sql;

import dev.winnow.internal.sql.Recognised.Action;
import dev.winnow.internal.sql.Recognised.Control;
import dev.winnow.internal.sql.Syntax.Feature;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads transaction control in every vendor's spelling. */
final class ControlReader {
  static final Control UNTRACEABLE = new Control(Action.UNTRACEABLE, null);

  private final Tokens tokens;
  private final Span span;
  private final Cursor cursor;

  ControlReader(Tokens tokens, Span span) {
    this.tokens = tokens;
    this.span = span;
    this.cursor = new Cursor(tokens, span);
  }

  /** The control that the statement is or hides; null if it has none. */
  @Nullable Control read() {
    if (Statements.opensBlock(tokens, span.from())) {
      return hidesControl() ? UNTRACEABLE : null;
    }
    String verb = tokens.word(span.from());
    cursor.skip();
    return switch (verb) {
      case "BEGIN" -> cursor.take("DISTRIBUTED") ? control(Action.TWO_PHASE) : begin();
      case "START" -> cursor.take("TRANSACTION") ? begin() : null;
      case "COMMIT" -> ending(Action.COMMIT, Action.COMMIT_AND_CHAIN);
      case "END" ->
          cursor.done() || tokens.isAny(cursor.index(), "WORK", "TRANSACTION", "AND")
              ? ending(Action.COMMIT, Action.COMMIT_AND_CHAIN)
              : null;
      case "ROLLBACK", "ABORT" -> ending(Action.ROLLBACK, Action.ROLLBACK_AND_CHAIN);
      case "SAVEPOINT" -> savepoint(Action.SAVEPOINT);
      case "SAVE" -> cursor.takeAny("TRAN", "TRANSACTION") ? savepoint(Action.SAVEPOINT) : null;
      case "RELEASE" -> {
        cursor.take("TO");
        yield savepoint(Action.RELEASE_SAVEPOINT);
      }
      case "XA" -> control(Action.TWO_PHASE);
      case "PREPARE" -> cursor.takeAny("TRANSACTION", "COMMIT") ? control(Action.TWO_PHASE) : null;
      case "SET" -> assignments();
      case "CREATE", "ALTER" -> null;
      case "IF", "ELSE", "ELSEIF", "CASE", "WHILE", "LOOP", "REPEAT", "FOR", "DECLARE" ->
          hidesControl() ? UNTRACEABLE : null;
      default -> mayRunOn() && hidesControl() ? UNTRACEABLE : null;
    };
  }

  private static Control control(Action action) {
    return new Control(action, null);
  }

  private Control begin() {
    return hidesControl() || (mayRunOn() && new Effects(tokens, span).holdsWrite())
        ? UNTRACEABLE
        : control(Action.BEGIN);
  }

  private Control ending(Action plain, Action chained) {
    if (cursor.take("PREPARED")) {
      return control(Action.TWO_PHASE);
    }
    cursor.takeAny("WORK", "TRANSACTION", "TRAN");
    if (plain == Action.ROLLBACK && cursor.take("TO")) {
      return savepoint(Action.ROLLBACK_TO_SAVEPOINT);
    }
    boolean chain = cursor.take("AND", "CHAIN");
    cursor.take("AND", "NO", "CHAIN");
    cursor.take("NO", "RELEASE");
    cursor.take("RELEASE");
    if (cursor.take("WRITE")) {
      cursor.takeAny("WAIT", "NOWAIT", "IMMEDIATE", "BATCH");
      cursor.takeAny("WAIT", "NOWAIT", "IMMEDIATE", "BATCH");
    }
    // A name here may be a savepoint (SQL Server) or another transaction altogether (H2).
    return cursor.done() ? control(chain ? chained : plain) : UNTRACEABLE;
  }

  private Control savepoint(Action action) {
    // The keyword is optional, and is also a legal name.
    if (action != Action.SAVEPOINT && cursor.index() + 1 < span.to()) {
      cursor.take("SAVEPOINT");
    }
    Identifier name = cursor.takeName();
    cursor.take("UNIQUE");
    cursor.take("ON", "ROLLBACK", "RETAIN", "LOCKS");
    cursor.take("ON", "ROLLBACK", "RETAIN", "CURSORS");
    cursor.take("ON", "ROLLBACK", "RETAIN", "LOCKS");
    return name != null && cursor.done() ? new Control(action, name) : UNTRACEABLE;
  }

  private @Nullable Control assignments() {
    if (cursor.take("IMPLICIT_TRANSACTIONS") || (mayRunOn() && hidesControl())) {
      return UNTRACEABLE;
    }
    if (takeAutoCommit()) {
      return autoCommitValue();
    }
    // H2 and PostgreSQL list values after a comma: SET search_path = a, autocommit.
    while (!cursor.done()) {
      if (!cursor.take(',')) {
        cursor.skip();
      } else if (takeAutoCommit() && (cursor.sees('=') || cursor.sees(':'))) {
        return UNTRACEABLE;
      }
    }
    return null;
  }

  private boolean takeAutoCommit() {
    cursor.takeAny("SESSION", "LOCAL");
    if (!cursor.done() && cursor.takeVariable() != null) {
      String variable = tokens.upperCase(cursor.index() - 1);
      boolean scope = variable.equals("@@SESSION") || variable.equals("@@LOCAL");
      if (!scope || !cursor.take('.')) {
        return variable.equals("@@AUTOCOMMIT");
      }
    }
    Identifier name = cursor.takeName();
    return name != null && name.text().equalsIgnoreCase("autocommit");
  }

  private Control autoCommitValue() {
    cursor.take(':');
    cursor.take('=');
    cursor.take("TO");
    if (cursor.index() + 1 != span.to()) {
      return UNTRACEABLE;
    }
    return switch (tokens.text(cursor.index()).toUpperCase(Locale.ROOT)) {
      case "1", "ON", "TRUE", "'ON'", "\"ON\"" -> control(Action.AUTO_COMMIT_ON);
      case "0", "OFF", "FALSE", "'OFF'", "\"OFF\"" -> control(Action.AUTO_COMMIT_OFF);
      default -> UNTRACEABLE;
    };
  }

  /** SQL Server needs no semicolon between statements. SQLite, with its named parameters, does. */
  private boolean mayRunOn() {
    return tokens.family() == Family.SQLITE_OR_SQL_SERVER
        && !tokens.syntax().has(Feature.NAMED_PARAMETERS);
  }

  private boolean hidesControl() {
    for (int i = span.from() + 1; i < span.to(); i = tokens.after(i)) {
      boolean control =
          tokens.isAny(i, "COMMIT", "ROLLBACK", "SAVEPOINT")
              || (tokens.isAny(i, "BEGIN", "START", "SAVE")
                  && tokens.isAny(i + 1, "TRAN", "TRANSACTION"))
              || (tokens.is(i, "AUTOCOMMIT") && tokens.isAny(i - 1, "SET", "SESSION"))
              || (tokens.kind(i) == TokenKind.VARIABLE
                  && tokens.upperCase(i).equals("@@AUTOCOMMIT"));
      if (control && !tokens.is(i - 1, '.') && !tokens.isAny(i - 1, "OR", "AS")) {
        return true;
      }
    }
    return false;
  }
}
