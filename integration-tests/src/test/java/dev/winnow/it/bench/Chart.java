package dev.winnow.it.bench;

import dev.winnow.it.servers.Database;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws the ways of loading 1% bad rows as bars, in SVG. */
final class Chart {
  private static final List<String> WAYS =
      List.of("1% bad", "Row by row, 1% bad", "Halving, 1% bad", "Spring Batch skipping, 1% bad");
  private static final Map<Database, String> NAMES =
      Map.of(
          Database.POSTGRESQL,
          "PostgreSQL",
          Database.MYSQL,
          "MySQL",
          Database.MARIADB,
          "MariaDB",
          Database.H2,
          "H2");
  private static final int LEFT = 250;
  private static final int FULL_SPEED = 380;
  private static final int LINE = 20;

  private Chart() {}

  static String draw(
      Map<String, Map<Database, Comparison.Result>> results, List<Database> databases) {
    int height = LINE * (2 + databases.size() * (WAYS.size() + 1));
    StringBuilder svg = new StringBuilder();
    svg.append(
        format(
            "<svg xmlns='http://www.w3.org/2000/svg' width='760' height='%d' font-family='sans-serif' font-size='13'>",
            height));
    svg.append(format("<rect width='760' height='%d' fill='white'/>", height));
    svg.append(
        format(
            "<text x='10' y='%d' font-weight='bold'>Speed at 1%% bad rows. The line is the vendor's fastest batch on clean rows.</text>",
            LINE));
    svg.append(
        format(
            "<path d='M%d %d V%d' stroke='#888' stroke-dasharray='4'/>",
            LEFT + FULL_SPEED, 3 * LINE / 2, height - LINE / 2));
    int y = 2 * LINE;
    for (Database kind : databases) {
      svg.append(
          format("<text x='10' y='%d' font-weight='bold'>%s</text>", y + 13, NAMES.get(kind)));
      for (String way : WAYS) {
        boolean winnow = way.equals(WAYS.get(0));
        double share = results.get(way).get(kind).median();
        svg.append(
            format(
                "<text x='%d' y='%d' text-anchor='end'>%s</text>",
                LEFT - 8, y + 13, winnow ? "Winnow" : way.replace(", 1% bad", "")));
        svg.append(
            format(
                "<rect x='%d' y='%d' width='%.0f' height='16' fill='%s'/>",
                LEFT, y, share * FULL_SPEED, winnow ? "#1f6fb2" : "#b5bcc4"));
        svg.append(
            format(
                "<text x='%.0f' y='%d'>%.2f</text>", LEFT + share * FULL_SPEED + 6, y + 13, share));
        y += LINE;
      }
      y += LINE;
    }
    return svg.append("</svg>\n").toString();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String template, Object... values) {
    return String.format(Locale.ROOT, template, values) + "\n";
  }
}
