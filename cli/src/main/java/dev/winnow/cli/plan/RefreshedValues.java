package dev.winnow.cli.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import dev.winnow.cli.plan.definition.Work;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values that a {@code refresh} has read. Its note in the journal keeps them for a restart. */
final class RefreshedValues {
  private static final String MARK = "={";
  private static final int MAX_LENGTH = 2_000;

  private RefreshedValues() {}

  /** Runs each query. NULL is empty text. */
  static Map<String, String> read(Work.Refresh refresh, Connection connection) throws SQLException {
    Map<String, String> values = new LinkedHashMap<>();
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.setMaxRows(2);
      for (Map.Entry<String, String> query : refresh.queries().entrySet()) {
        try (ResultSet result = statement.executeQuery(query.getValue())) {
          boolean any = result.next();
          values.put(query.getKey(), any ? text(result) : "");
          if (!any || result.getMetaData().getColumnCount() > 1 || result.next()) {
            throw Failure.fatal(
                "The query for " + query.getKey() + " must give one row with one value.");
          }
        }
      }
    }
    return values;
  }

  /** Each database spells truth values in its own way. MySQL's are numbers, and stay so. */
  private static String text(ResultSet result) throws SQLException {
    String text = Objects.toString(result.getString(1), "");
    return !text.matches("-?\\d+") && result.getObject(1) instanceof Boolean truth
        ? truth.toString()
        : text;
  }

  static String message(Map<String, String> values) {
    ObjectNode json = Json.object();
    values.forEach(json::put);
    String message = "=" + Json.ascii(json).replace("\u007f", "\\u007f");
    if (message.length() > MAX_LENGTH) {
      throw Failure.fatal("The values of one refresh may have 2,000 characters in all.");
    }
    return message;
  }

  /** Whether a step's message is such a note, which is not for the terminal. */
  static boolean isNote(String message) {
    return message.startsWith(MARK);
  }

  static Map<String, String> of(@Nullable String message) {
    try {
      return Json.parse(message != null && isNote(message) ? message.substring(1) : "}")
          .propertyStream()
          .collect(Collectors.toMap(Map.Entry::getKey, value -> value.getValue().asText()));
    } catch (UnreadableRecord edited) {
      throw Failure.fatal(
          "The journal has lost the values of a refresh. Start anew with 'winnow plan run'.");
    }
  }
}
