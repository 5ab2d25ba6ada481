package dev.winnow.cli.rejects;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.rejects.source.RejectState;
import dev.winnow.cli.rejects.source.StoredReject;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.owasp.encoder.Encode;

/** One page that needs nothing else: the counts of all records, and a sample of them. */
final class HtmlReport {
  private static final int SAMPLE_OF_EACH_CAUSE = 100;
  private static final int SAMPLE_CHARACTERS = 1_000_000;
  private static final int MAX_COUNTS = 50;
  private static final int MAX_IN_A_CELL = 60;
  private static final int MAX_WARNINGS = 20;
  private static final int MAX_TEXT_LENGTH = 200;

  private final RejectSelection selection;
  private final Set<RejectState> states;
  private final RejectCounts summary = new RejectCounts();
  private final Map<List<String>, Long> sampledByCause = new HashMap<>();
  private final StringBuilder sample = new StringBuilder();
  private final List<String> warnings = new ArrayList<>();
  private int sampled;

  HtmlReport(RejectSelection selection, Set<RejectState> states) {
    this.states = states;
    this.selection = selection;
  }

  /** Writes the page, and says how many records it counts. */
  long write(Writer out, Terminal terminal) throws IOException, SQLException {
    long unreadable =
        selection.read(
            states,
            this::take,
            warning -> {
              terminal.warn(warning);
              if (warnings.size() < MAX_WARNINGS) {
                warnings.add(warning);
              }
            });
    try (InputStream head = HtmlReport.class.getResourceAsStream("report-head.html")) {
      out.write(new String(Objects.requireNonNull(head).readAllBytes(), UTF_8));
    }
    out.write(
        "<body>\n<h1>Rejected rows</h1>\n<p>"
            + text(summary.headline(selection, unreadable), 1_000)
            + "</p>\n");
    for (String warning : warnings) {
      out.write("<p class=\"warning\">" + text(warning, 1_000) + "</p>\n");
    }
    writeLoads(out);
    if (summary.records() > 0) {
      out.write("<div class=\"counts\">\n");
      for (String heading : summary.headings()) {
        writeCounts(heading, out);
      }
      out.write("</div>\n");
      writeSample(out);
    }
    out.write("</body>\n</html>\n");
    return summary.records();
  }

  private void take(StoredReject reject) {
    summary.add(reject);
    List<StoredReject.Fault> faults = reject.faults();
    // By cause, so that a flood of one does not hide a rare one.
    List<String> cause = List.of(text(reject.table()), text(faults.get(0).code()));
    if (sample.length() > SAMPLE_CHARACTERS
        || sampledByCause.merge(cause, 1L, Long::sum) > SAMPLE_OF_EACH_CAUSE) {
      return;
    }
    sampled++;
    Set<String> atFault = new HashSet<>();
    faults.forEach(fault -> atFault.addAll(List.of(fault.fields().split(",", -1))));
    sample.append(
        "<tr><td>%s</td><td>%s<small>%s%s</small></td><td>%s</td><td>%s</td><td>%s</td></tr>\n"
            .formatted(
                text(reject.place()),
                text(reject.table()),
                reject.source().isEmpty() ? "row " + reject.position() : text(reject.source()),
                reject.hierarchy().isEmpty() ? "" : ", " + text(reject.hierarchy()),
                reject.kind() + doubt(reject),
                cell(faults.stream().map(HtmlReport::fault), faults.size()),
                cell(
                        reject.row().propertyStream().map(value -> value(value, atFault)),
                        reject.row().size())
                    + raw(reject)));
  }

  private static String fault(StoredReject.Fault fault) {
    return "<div>" + text(fault.code()) + "<small>" + text(fault.description()) + "</small></div>";
  }

  private static String doubt(StoredReject reject) {
    String doubt = RejectCounts.doubt(reject.commitStatus());
    return doubt.isEmpty() ? "" : "<small>" + doubt + "</small>";
  }

  private static String raw(StoredReject reject) {
    String raw = reject.raw();
    return raw == null ? "" : "<small>raw: " + text(raw) + "</small>";
  }

  private static String value(Map.Entry<String, JsonNode> value, Set<String> atFault) {
    return "<%1$s><b>%2$s</b> %3$s</%1$s> "
        .formatted(
            atFault.contains(value.getKey()) ? "mark" : "span",
            text(value.getKey()),
            text(value.getValue().toString()));
  }

  private static String cell(Stream<String> items, int count) {
    return items.limit(MAX_IN_A_CELL).collect(Collectors.joining()) + more(count - MAX_IN_A_CELL);
  }

  private static String more(int count) {
    return count > 0 ? "<small>and " + count + " more</small>" : "";
  }

  private void writeLoads(Writer out) throws IOException {
    List<List<?>> loads = LoadList.of(selection.source()).rows();
    if (!loads.isEmpty()) {
      out.write(
          "<section id=\"loads\"><h2>Loads</h2><table>\n<thead>"
              + row("th", LoadList.HEADINGS)
              + "</thead>\n<tbody>\n");
      for (List<?> load : loads) {
        out.write(row("td", load));
      }
      out.write("</tbody></table></section>\n");
    }
  }

  private static String row(String tag, List<?> cells) {
    return cells.stream()
        .map(cell -> "<%1$s>%2$s</%1$s>".formatted(tag, text(cell.toString())))
        .collect(Collectors.joining("", "<tr>", "</tr>\n"));
  }

  private void writeCounts(String heading, Writer out) throws IOException {
    String name = heading.toLowerCase(Locale.ROOT);
    List<Map.Entry<String, Long>> counts = summary.ranked(heading);
    out.write(
        "<section id=\"by-" + name.replace(' ', '-') + "\"><h2>By " + name + "</h2><table>\n");
    for (Map.Entry<String, Long> count : counts.subList(0, Math.min(counts.size(), MAX_COUNTS))) {
      long percent = 100 * count.getValue() / summary.records();
      out.write(
          "<tr><th scope=\"row\">%s</th><td>%s</td><td><div class=\"bar\" style=\"width:%s%%\"></div></td></tr>\n"
              .formatted(text(count.getKey()), count.getValue(), percent));
    }
    out.write("</table>" + more(counts.size() - MAX_COUNTS) + "</section>\n");
  }

  private void writeSample(Writer out) throws IOException {
    out.write("<section id=\"records\"><h2>Records</h2>\n");
    if (sampled < summary.records()) {
      out.write(
          "<p>%s of %s are shown: the first of each table and cause. Export CSV for all.</p>\n"
              .formatted(sampled, summary.records()));
    }
    out.write(
        "<table><thead><tr><th>Stored at</th><th>Table</th><th>Kind</th><th>Cause</th><th>Values</th></tr></thead>\n<tbody>\n");
    out.append(sample).append("</tbody></table></section>\n");
  }

  private static String text(String text) {
    return text(text, MAX_TEXT_LENGTH);
  }

  private static String text(String text, int most) {
    return Encode.forHtml(Terminal.printable(Terminal.shortened(text, most)));
  }
}
