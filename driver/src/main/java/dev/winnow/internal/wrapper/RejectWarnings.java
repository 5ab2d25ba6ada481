package dev.winnow.internal.wrapper;

import dev.winnow.Reject;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The warnings that tell one statement's or connection's caller of rejects. Frameworks log them, so
 * they hold no values.
 */
final class RejectWarnings {
  private static final int MOST = 100;
  private static final String STATE = "01W01";

  private final List<String> notes = new ArrayList<>(0);
  private long further;

  synchronized void add(Reject reject) {
    if (notes.size() == MOST) {
      further++;
    } else {
      notes.add("Winnow left out a row: " + reject + " " + reject.errorFields());
    }
  }

  synchronized void clear() {
    notes.clear();
    further = 0;
  }

  /** These warnings, followed by the database's. */
  synchronized @Nullable SQLWarning before(@Nullable SQLWarning vendors) {
    SQLWarning first =
        further == 0 ? vendors : link("Winnow left out " + further + " more rows.", vendors);
    for (int i = notes.size() - 1; i >= 0; i--) {
      first = link(notes.get(i), first);
    }
    return first;
  }

  private static SQLWarning link(String note, @Nullable SQLWarning next) {
    SQLWarning warning = new SQLWarning(note, STATE);
    warning.setNextWarning(next);
    return warning;
  }
}
