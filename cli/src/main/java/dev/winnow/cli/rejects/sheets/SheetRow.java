package dev.winnow.cli.rejects.sheets;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.rejects.source.StoredReject;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A reject as a row of a sheet: its values under its file's headings, as its file has spelled them.
 */
record SheetRow(StoredReject reject) {
  static final String REASON = "winnow_reason";
  static final String SOURCE = "winnow_source";
  static final String ID = "winnow_id";

  /** The record's columns, by their headings. */
  Map<String, String> columns() {
    Map<String, String> columns = new LinkedHashMap<>();
    JsonNode headings = reject.json().path("source").path("headings");
    reject.row().fieldNames().forEachRemaining(column -> columns.put(heading(column), column));
    // A key that the row has left empty is among these alone.
    headings.fieldNames().forEachRemaining(column -> columns.putIfAbsent(heading(column), column));
    return columns;
  }

  String heading(String column) {
    String own =
        SheetText.shown(reject.json().path("source").path("headings").path(column).asText(""))
            .strip();
    return own.isEmpty() || own.toLowerCase(Locale.ROOT).startsWith("winnow_") ? column : own;
  }

  /** Empty for NULL. */
  String text(String column) {
    JsonNode spelled = reject.json().path("source").path("cells").path(column);
    JsonNode value = reject.row().path(column);
    if (spelled.isTextual() || value.isNull() || value.isMissingNode()) {
      return spelled.asText("");
    }
    if (reject.json().path("types").path(column).asText().matches("binary|blob")) {
      try {
        return "\\x" + HexFormat.of().formatHex(Base64.getDecoder().decode(value.asText()));
      } catch (IllegalArgumentException edited) {
        return value.asText();
      }
    }
    return value.isBigDecimal() && Math.abs(value.decimalValue().scale()) < 100
        ? value.decimalValue().toPlainString()
        : Json.spell(value);
  }

  Set<String> faultyColumns() {
    return reject.faults().stream()
        .flatMap(fault -> Stream.of(fault.fields().split(",", -1)))
        .collect(Collectors.toSet());
  }

  /** Each fault after the headings of its cells, since a CSV file cannot mark those. */
  String reason() {
    StringJoiner reasons = new StringJoiner("; ");
    for (StoredReject.Fault fault : reject.faults()) {
      String cells =
          fault.fields().isEmpty()
              ? ""
              : Stream.of(fault.fields().split(",", -1))
                  .map(this::heading)
                  .collect(Collectors.joining(", ", "[", "] "));
      reasons.add(cells + (fault.description().isEmpty() ? fault.code() : fault.description()));
    }
    return reasons + (reject.raw() == null ? "" : ". The cells are a guess at: " + reject.raw());
  }
}
