package dev.winnow.internal.wrapper;

import dev.winnow.internal.engine.Command;
import dev.winnow.internal.jdbc.InsertForm;
import org.jspecify.annotations.Nullable;

/**
 * A statement's text, and what it was recognised as.
 *
 * @param command what it is to the session, if it passes through
 * @param form null unless it is an insert that Winnow may intercept
 */
record StatementText(String sql, Command command, @Nullable InsertForm form) {}
