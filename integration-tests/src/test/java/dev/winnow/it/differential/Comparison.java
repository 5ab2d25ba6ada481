package dev.winnow.it.differential;

import dev.winnow.it.differential.Client.Observation;
import dev.winnow.it.support.Shrinker;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs scripts on one database, directly and by one route, and keeps the differences. */
final class Comparison {
  /** Gives a connection of which a script is the only user. */
  interface Source {
    Connection connect() throws SQLException;
  }

  /**
   * @param title the same for differences that are alike
   * @param steps how many steps ran up to it
   */
  private record Difference(String title, int steps, String transcript) {}

  private final Route route;
  private final Tables tables;
  private final Source direct;
  private final Source winnow;
  private final Map<String, String> findings = new TreeMap<>();

  Comparison(Route route, Tables tables, Source direct, Source winnow) {
    this.route = route;
    this.tables = tables;
    this.direct = direct;
    this.winnow = winnow;
  }

  /** For each kind of difference, the first script that showed it, cut down. */
  Map<String, String> findings() {
    return findings;
  }

  void check(String name, List<Step> script) throws SQLException {
    Difference first = compare(script);
    if (first == null || findings.containsKey(first.title())) {
      return;
    }
    Difference[] shown = {first};
    Shrinker.shortest(
        script.subList(0, first.steps()),
        shorter -> {
          Difference difference = compare(shorter);
          boolean stays = difference != null && difference.title().equals(first.title());
          shown[0] = stays ? difference : shown[0];
          return stays;
        });
    findings.put(
        first.title(),
        "%n%n%s, %s: %s%n%s".formatted(route, name, first.title(), shown[0].transcript()));
  }

  /** Null if there is none. */
  private Difference compare(List<Step> script) throws SQLException {
    List<Integer> ends = new ArrayList<>();
    List<Observation> expected = run(script, direct, ends);
    List<Observation> actual = run(script, winnow, new ArrayList<>());
    StringBuilder transcript = new StringBuilder();

    for (int i = 0; i < expected.size(); i++) {
      Observation wanted = expected.get(i);
      if (wanted.answer().startsWith(Answers.CRASH) && !wanted.aspect().startsWith("closed")) {
        // The client itself has a fault, after which its state means nothing.
        return null;
      }
      if (!wanted.call().isEmpty()) {
        transcript.append("  %s -> %s%n".formatted(cut(wanted.call()), cut(wanted.answer())));
      }
      if (!wanted.equals(actual.get(i)) && !wanted.answer().startsWith(Answers.CRASH)) {
        int at = i;
        transcript.append(
            "  %s%n    direct: %s%n    Winnow: %s"
                .formatted(wanted.aspect(), cut(wanted.answer()), cut(actual.get(i).answer())));
        int steps = (int) ends.stream().filter(end -> end <= at).count() + 1;
        return new Difference(
            wanted.step() + ", " + wanted.aspect(),
            Math.min(steps, script.size()),
            transcript.toString());
      }
    }
    return null;
  }

  /**
   * @param ends gets the number of observations after each step
   */
  private List<Observation> run(List<Step> script, Source source, List<Integer> ends)
      throws SQLException {
    tables.reset();
    Client client = new Client(source.connect(), route, tables);
    try (client) {
      // Until then, ROW_COUNT() tells of whatever was sent on connecting.
      client.execute("SELECT 1");
      for (Step step : script) {
        client.run(step);
        ends.add(client.observations().size());
      }
      client.run(new Step("the end", Client::lookFromOutside));
      client.run(new Step("the end", last -> last.end(true)));
    } catch (SQLException lost) {
      List<Observation> all = client.observations();
      throw new AssertionError(
          route
              + (source.equals(direct) ? ", directly" : "")
              + ", lost after "
              + all.subList(Math.max(0, all.size() - 15), all.size()),
          lost);
    }
    client.lookFromOutside();
    client.look("rows of the script's own table", tables::extra);
    return client.observations();
  }

  private static String cut(String text) {
    return text.length() > 300
        ? text.substring(0, 220) + " … " + text.substring(text.length() - 80)
        : text;
  }
}
