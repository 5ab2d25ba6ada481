package dev.winnow.it.model.program;

import dev.winnow.it.model.program.Step.Insert;
import dev.winnow.it.servers.Database;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs one generated program after another on one database and front, and keeps what they show. */
final class Programs {
  private static final int FIRST_SEED = Integer.getInteger("winnow.seed", 0);
  private static final int PER_SETUP = 10;
  private static final int STEPS = 30;

  private final Map<Object, Integer> events = new HashMap<>();
  private final Map<String, String> findings = new TreeMap<>();

  /**
   * @param unknownToModel options that Winnow gets and the model does not, as {@code a=1&b=2}
   */
  Programs(Database kind, boolean proxied, int cases, String unknownToModel, Path folder)
      throws SQLException {
    for (int seed = FIRST_SEED; seed < FIRST_SEED + cases; ) {
      ProgramSetup setup = ProgramSetup.number(seed / PER_SETUP, kind, proxied);
      try (Front front = Front.open(setup, unknownToModel, folder)) {
        Runs runs = new Runs(setup, front, new ProgramTables(front.db(), setup));
        do {
          run(runs, seed, unknownToModel.isEmpty());
        } while (++seed % PER_SETUP != 0 && seed < FIRST_SEED + cases);
      }
    }
  }

  /** How often each refusal and each counted success was met. */
  Map<Object, Integer> events() {
    return events;
  }

  /** The first program that showed each, by the findings' titles. */
  Map<String, String> findings() {
    return findings;
  }

  private void run(Runs runs, int seed, boolean shorten) throws SQLException {
    Result result = runs.of(run -> run.generate(new StepGenerator(seed, runs.setup()), STEPS));
    result.run().events().forEach(event -> events.merge(event, 1, Integer::sum));
    if (result.finding() != null && !findings.containsKey(result.title())) {
      Result shown = shorten ? runs.shortest(result) : result;
      findings.put(
          result.title(),
          "%n%nseed %d, %s%n%s%n%s%n"
              .formatted(
                  seed, runs.setup(), shown.run().transcript(), shown.finding().getMessage()));
    }
  }

  private interface Program {
    void on(ProgramRun run) throws SQLException;
  }

  /**
   * @param finding null if there is none
   */
  private record Result(ProgramRun run, Finding finding) {
    String title() {
      return finding == null ? "" : finding.title();
    }
  }

  private record Runs(ProgramSetup setup, Front front, ProgramTables tables) {
    Result of(Program program) throws SQLException {
      ProgramRun run = new ProgramRun(setup, front, tables);
      try (run) {
        program.on(run);
        return new Result(run, null);
      } catch (Finding finding) {
        return new Result(run, finding);
      } catch (SQLException | RuntimeException failure) {
        throw new AssertionError(setup + "\n" + run.transcript(), failure);
      }
    }

    /** Leaves out steps and rows for as long as the finding stays. */
    Result shortest(Result first) throws SQLException {
      Result best = first;
      for (int at = best.run().steps().size() - 1; at >= 0; at--) {
        for (List<Step> shorter : withLessAt(at, best.run().steps())) {
          Result result = of(run -> run.repeat(shorter));
          if (result.title().equals(first.title()) && size(result) < size(best)) {
            best = result;
            at = Math.min(at + 1, best.run().steps().size());
            break;
          }
        }
      }
      return size(best) < size(first) ? shortest(best) : best;
    }

    private static int size(Result result) {
      return result.run().steps().stream()
          .mapToInt(step -> step instanceof Insert insert ? insert.rows().size() : 1)
          .sum();
    }

    private static List<List<Step>> withLessAt(int at, List<Step> steps) {
      List<List<Step>> programs = new ArrayList<>();
      programs.add(new ArrayList<>(steps));
      programs.get(0).remove(at);
      if (steps.get(at) instanceof Insert insert && insert.rows().size() > 1) {
        for (int row = 0; row < insert.rows().size(); row++) {
          List<Row> rows = new ArrayList<>(insert.rows());
          rows.remove(row);
          List<Step> program = new ArrayList<>(steps);
          program.set(at, new Insert(rows, insert.form(), insert.asksForKeys(), insert.upsert()));
          programs.add(program);
        }
      }
      return programs;
    }
  }
}
