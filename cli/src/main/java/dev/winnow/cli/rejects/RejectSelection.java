package dev.winnow.cli.rejects;

import dev.winnow.RejectKind;
import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.rejects.source.RejectFileSource;
import dev.winnow.cli.rejects.source.RejectSource;
import dev.winnow.cli.rejects.source.RejectState;
import dev.winnow.cli.rejects.source.RejectStates;
import dev.winnow.cli.rejects.source.RejectTableSource;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.options.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that say which rejects a command is about. */
final class RejectSelection {
  /** Takes the selected records. */
  interface Sink {
    void take(StoredReject reject) throws IOException;
  }

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "The reject file (default: winnow-rejects.jsonl).")
  private @Nullable String file;

  @Option(
      names = "--reject-table",
      paramLabel = "NAME",
      description = "Read this reject table of --url instead.")
  private @Nullable String rejectTable;

  @Mixin private DatabaseOptions database = new DatabaseOptions();

  @Option(
      names = "--table",
      split = ",",
      paramLabel = "NAME",
      description = "Only rows for these tables.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--kind",
      split = ",",
      paramLabel = "KIND",
      description = "Only these kinds: ${COMPLETION-CANDIDATES}.")
  private List<RejectKind> kinds = new ArrayList<>();

  @Option(
      names = "--code",
      split = ",",
      paramLabel = "CODE",
      description = "Only rows with one of these error codes, such as TOO_LONG.")
  private List<String> codes = new ArrayList<>();

  @Option(names = "--job", paramLabel = "NAME", description = "Only rows of this job.")
  private @Nullable String job;

  @Option(
      names = "--id",
      split = ",",
      paramLabel = "ID",
      description = "Only the records with these ids.")
  private List<String> ids = new ArrayList<>();

  private final Map<RejectState, Long> others = new EnumMap<>(RejectState.class);

  DatabaseOptions database() {
    return database;
  }

  /** What the arguments name, or else where the options would send a load's rejects. */
  RejectSource source() {
    Options options = database.options();
    if (file != null) {
      if (file.startsWith("jdbc:")) {
        throw Failure.wrongUse("Put --url before the database's URL.");
      }
      if (rejectTable != null) {
        throw Failure.wrongUse("Name either a file or --reject-table, not both.");
      }
      return new RejectFileSource(Path.of(file), options.errorFields());
    }
    return rejectTable == null
        ? RejectSource.of(database, options)
        : new RejectTableSource(
            database,
            Objects.requireNonNull(
                DatabaseOptions.parse(Map.of("rejectTable", rejectTable)).rejectTable()),
            options.errorFields());
  }

  boolean selects(StoredReject reject) {
    String qualified = reject.text("schema") + "." + reject.table();
    return (tables.isEmpty() || has(tables, reject.table()) || has(tables, qualified))
        && (ids.isEmpty() || has(ids, Objects.toString(reject.id(), "")))
        && (job == null || job.equals(reject.text("job")))
        && (kinds.isEmpty() || kinds.contains(reject.kind()))
        && (codes.isEmpty()
            || reject.faults().stream().anyMatch(fault -> has(codes, fault.code())));
  }

  /** The filters as they were given; empty if there are none. */
  String filters() {
    StringJoiner given = new StringJoiner(" ");
    tables.forEach(table -> given.add("--table " + table));
    kinds.forEach(kind -> given.add("--kind " + kind));
    codes.forEach(code -> given.add("--code " + code));
    ids.forEach(id -> given.add("--id " + id));
    if (job != null) {
      given.add("--job " + job);
    }
    return given.toString();
  }

  void requireRereadable() {
    if (source() instanceof RejectFileSource own
        && Files.exists(own.path())
        && !Files.isRegularFile(own.path())) {
      throw Failure.wrongUse(
          "CSV needs a file that can be read twice, which " + own.name() + " is not.");
    }
  }

  /** Whether any filter is given. */
  boolean filtered() {
    return !filters().isEmpty();
  }

  /** Takes the file's place for a mended spreadsheet, if that is what it names. */
  @Nullable Path takeSpreadsheet() {
    Path path = file == null || file.startsWith("jdbc:") ? null : Path.of(file);
    if (path == null
        || !(Files.isDirectory(path) || path.toString().matches("(?is).*\\.(xlsx|csv)"))) {
      return null;
    }
    file = null;
    return path;
  }

  /** How many of the records that the last reading has selected are in each of the other states. */
  Map<RejectState, Long> others() {
    return others;
  }

  /**
   * Reads the selected records that are in one of these states, one for each row.
   *
   * @param warnings told of each record that cannot be read
   * @return how many could not
   */
  long read(Set<RejectState> wanted, Sink sink, Consumer<String> warnings)
      throws IOException, SQLException {
    others.clear();
    try (RejectStates states = new RejectStates(source(), reject -> false)) {
      return read(
          reject -> {
            RejectState state = states.of(reject);
            if (states.superseded(reject)) {
              return;
            }
            if (wanted.contains(state)) {
              sink.take(reject.in(state));
            } else {
              others.merge(state, 1L, Long::sum);
            }
          },
          warnings);
    }
  }

  private long read(Sink sink, Consumer<String> warnings) throws IOException, SQLException {
    var reader =
        new RejectSource.Reader() {
          long unreadable;
          boolean lacksCodes;

          @Override
          public void record(StoredReject reject) throws IOException {
            lacksCodes |= !reject.hasCodes();
            if (selects(reject)) {
              sink.take(reject);
            }
          }

          @Override
          public void unreadable(String complaint, byte[] line) {
            unreadable++;
            warnings.accept(complaint + " It is passed over.");
          }
        };
    source().read(reader);
    String codesField = database.options().errorFields().codes();
    if (reader.lacksCodes && !codesField.isEmpty()) {
      warnings.accept(
          "Some records have no %s, so their kind stands for their cause. If the load renamed the error fields, give the same options, as in -o errorCodesField=NAME."
              .formatted(codesField));
    }
    return reader.unreadable;
  }

  private static boolean has(List<String> names, String name) {
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }
}
