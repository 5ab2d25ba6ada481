package dev.winnow.proxy.load;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.options.Option;
import dev.winnow.internal.options.Options;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One connection's options: the operator's, under those that its client has set. */
final class ClientOptions {
  // Nothing that names a file, a table or a run, or changes the form of shared records.
  private static final List<Option> FOR_CLIENTS =
      List.of(
          Option.STOP_ON_ERRORS,
          Option.MAX_ERRORS,
          Option.MAX_ERROR_PERCENT,
          Option.MIN_ROWS_FOR_PERCENT,
          Option.DUPLICATE_PARENT_ROW_HANDLING,
          Option.ORPHAN_ROW_HANDLING,
          Option.ON_HIERARCHY_ERROR,
          Option.ON_STOP,
          Option.HIERARCHY,
          Option.HIERARCHY_END,
          Option.ERROR_SCOPE,
          Option.SKIPPED_ROW_COUNT,
          Option.CHECKPOINT);
  private static final List<String> LIMITS =
      List.of(Option.STOP_ON_ERRORS.spelling(), Option.MAX_ERRORS.spelling());
  private static final List<String> SHARE =
      List.of(Option.MAX_ERROR_PERCENT.spelling(), Option.MIN_ROWS_FOR_PERCENT.spelling());

  private final Map<String, String> operators;
  private final Map<String, String> values;

  ClientOptions(Map<String, String> operators) {
    this(operators, operators);
  }

  private ClientOptions(Map<String, String> operators, Map<String, String> values) {
    this.operators = operators;
    this.values = values;
  }

  /** The same with one option changed; a null value brings back the operator's. */
  ClientOptions with(String name, @Nullable String value) throws DatabaseError {
    String spelling = Options.spelling(name);
    if (FOR_CLIENTS.stream().noneMatch(option -> option.spelling().equals(spelling))) {
      if (find(spelling) == null) {
        checked(Map.of(name, ""));
      }
      throw DatabaseError.own(
          SqlStates.CONFIGURATION,
          "A client cannot set " + spelling + ". Give it when the proxy is started.");
    }
    Map<String, String> changed = new HashMap<>(values);
    for (String replaced : replacedBy(spelling)) {
      changed.remove(replaced);
      if (value == null && operators.containsKey(replaced)) {
        changed.put(replaced, operators.get(replaced));
      }
    }
    if (value != null) {
      changed.put(spelling, value);
    }
    ClientOptions clientOptions = new ClientOptions(operators, changed);
    clientOptions.options();
    return clientOptions;
  }

  static List<String> replacedBy(String spelling) {
    return LIMITS.contains(spelling) ? LIMITS : List.of(spelling);
  }

  boolean sameAs(ClientOptions other) {
    return values.equals(other.values);
  }

  /** The value in force; null if there is none, or no such option. */
  @Nullable String value(String name) {
    Option option = find(Options.spelling(name));
    return option == null || !FOR_CLIENTS.contains(option)
        ? null
        : values.containsKey(option.spelling())
            ? values.get(option.spelling())
            : option.defaultValue();
  }

  /** The two halves of a percentage may be set one after the other, so one alone passes here. */
  Options options() throws DatabaseError {
    Map<String, String> whole = new HashMap<>(values);
    if (halfSet()) {
      SHARE.forEach(name -> whole.putIfAbsent(name, "100"));
    }
    return checked(whole);
  }

  /** Fails if rows cannot be taken under these options. */
  void checkComplete() throws DatabaseError {
    if (halfSet()) {
      checked(values);
    }
  }

  private boolean halfSet() {
    return values.containsKey(SHARE.get(0)) != values.containsKey(SHARE.get(1));
  }

  private static @Nullable Option find(String spelling) {
    return Arrays.stream(Option.values())
        .filter(option -> option.spelling().equals(spelling))
        .findFirst()
        .orElse(null);
  }

  private static Options checked(Map<String, String> values) throws DatabaseError {
    try {
      return Options.of(values);
    } catch (SQLException wrong) {
      throw DatabaseError.own(SqlStates.CONFIGURATION, String.valueOf(wrong.getMessage()));
    }
  }
}
