package dev.winnow.cli.input;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Input;
import dev.winnow.cli.file.InputBytes;
import dev.winnow.cli.format.FileFormat;
import dev.winnow.cli.format.Signature;
import dev.winnow.cli.format.Workbook;
import dev.winnow.cli.format.ZipArchive;
import dev.winnow.cli.loader.TargetTable;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of one load. Archives are unpacked, and another database is read, before any row is
 * sent.
 */
public final class Inputs implements Closeable {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
  private static final Pattern SHEET = Pattern.compile("(?is)(.*\\.xls[xm])#(.+)");
  // What systems, editors and Winnow itself leave beside the data, and what only describes it.
  private static final Pattern LITTER =
      Pattern.compile(
          "(?is)(.*/)?(__MACOSX/.*|(\\.|_SUCCESS|_metadata|~\\$|winnow[.-]|Thumbs\\.db)[^/]*)");
  private static final Pattern ABOUT =
      Pattern.compile("(?is)(.*/)?(read[ _-]?me|licen[cs]e|notice|copying|change(s|log))\\.txt");

  private final FileSettings settings;
  private final @Nullable FileFormat format;
  private final Consumer<String> notes;
  private final List<NamedInput> all = new ArrayList<>();
  private final List<InputBytes> opened = new ArrayList<>();
  private final Scratch scratch = new Scratch();

  /** The format is the one that the user has named, if any. */
  public Inputs(FileSettings settings, @Nullable FileFormat format, Consumer<String> notes) {
    this.settings = settings;
    this.format = format;
    this.notes = notes;
  }

  public List<NamedInput> all() {
    return all;
  }

  /**
   * Adds what a path names: a file, the files of a folder or an archive, those that fit a pattern,
   * or sheets.
   */
  public void add(LoadInput argument) throws IOException {
    String source = argument.source();
    int before = all.size();
    Matcher sheet = SHEET.matcher(source);
    if (!exists(source) && sheet.matches()) {
      addSheets(argument.table(), open(Path.of(sheet.group(1)), sheet.group(1)), sheet.group(2));
    } else if (!exists(source) && WILDCARD.matcher(source).find()) {
      for (Path file : matching(source)) {
        addFile(argument.table(), file, file.toString(), true);
      }
    } else if (Files.isDirectory(Path.of(source))) {
      addFolder(argument.table(), Path.of(source));
    } else if (source.equals("-") && argument.table() == null) {
      throw Failure.wrongUse("Name the table for standard input, as in claims=-.");
    } else {
      addFile(argument.table(), Path.of(source), source, true);
    }
    if (all.size() == before) {
      throw Failure.fatal(
          source
              + " has no file or sheet to load. Check the path, and that the names end as in .csv, .json, .parquet or .xlsx.");
    }
  }

  /**
   * Adds tables or queries of another database, as they are at one moment.
   *
   * @param arguments none for all its tables
   */
  public void addFrom(DatabaseOptions database, List<LoadInput> arguments, Runnable checkCancelled)
      throws IOException {
    all.addAll(SourceDatabase.read(database, arguments, scratch, checkCancelled));
  }

  @Override
  public void close() throws IOException {
    try (scratch) {
      for (InputBytes bytes : opened) {
        bytes.close();
      }
    }
  }

  private static boolean exists(String path) {
    try {
      return Files.exists(Path.of(path));
    } catch (InvalidPathException patternOnWindows) {
      return false;
    }
  }

  private void addFolder(@Nullable String table, Path folder) throws IOException {
    List<Path> files;
    try (Stream<Path> listed = Files.list(folder)) {
      files = listed.sorted().toList();
    }
    List<String> others = new ArrayList<>();
    for (Path file : files) {
      if (isData(String.valueOf(file.getFileName()), Files.isRegularFile(file), others)) {
        addFile(table, file, file.toString(), false);
      }
    }
    notePassedOver(folder.toString(), others);
  }

  private void addArchive(@Nullable String table, ZipArchive zip, String name) throws IOException {
    List<String> others = new ArrayList<>();
    for (ZipEntry entry :
        zip.files().stream().sorted(Comparator.comparing(ZipEntry::getName)).toList()) {
      if (isData(entry.getName(), true, others)) {
        Path copy = scratch.next();
        try (OutputStream out = Files.newOutputStream(copy)) {
          zip.copy(entry, out);
        }
        addFile(table, copy, name + "/" + entry.getName(), false);
      }
    }
    notePassedOver(name, others);
  }

  /** Adds the name to the others unless it is data or litter. */
  private static boolean isData(String name, boolean isFile, List<String> others) {
    boolean litter = LITTER.matcher(name).matches();
    boolean data =
        isFile
            && !litter
            && FileFormat.EXTENSION.matcher(name).find()
            && !ABOUT.matcher(name).matches();
    if (!data && !litter) {
      others.add(name);
    }
    return data;
  }

  private void notePassedOver(String place, List<String> names) {
    if (!names.isEmpty()) {
      notes.accept(
          "In %s, these are not loaded: %s."
              .formatted(place, Terminal.shortened(String.join(", ", names), 400)));
    }
  }

  private void addFile(@Nullable String table, Path file, String name, boolean mayBeArchive)
      throws IOException {
    InputBytes bytes = open(file, name);
    if (Signature.of(bytes, settings.encoding()) != Signature.ZIP) {
      String own =
          name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf(File.separatorChar)) + 1);
      add(
          FileFormat.input(bytes, format),
          table,
          own.replaceFirst("(?i)\\.gz$", "").replaceFirst("(?<=.)\\.\\w+$", ""));
      return;
    }
    try (ZipArchive zip = new ZipArchive(bytes.file(), name)) {
      Set<String> parts = zip.files().stream().map(ZipEntry::getName).collect(Collectors.toSet());
      if (parts.contains("xl/workbook.xml")) {
        addSheets(table, bytes, null);
      } else if (mayBeArchive
          && !parts.contains("[Content_Types].xml")
          && !parts.contains("mimetype")) {
        addArchive(table, zip, name);
      } else {
        throw Failure.fatal(
            name
                + " is a document other than an .xlsx workbook, or an archive within another. Save it as .xlsx or CSV, or unpack it.");
      }
    }
  }

  private void addSheets(@Nullable String table, InputBytes bytes, @Nullable String wanted)
      throws IOException {
    Workbook book = new Workbook(bytes);
    Map<String, Boolean> sheets = book.sheets();
    List<String> chosen =
        sheets.keySet().stream()
            .filter(
                sheet ->
                    wanted == null
                        ? Boolean.TRUE.equals(sheets.get(sheet))
                        : sheet.equalsIgnoreCase(wanted))
            .toList();
    if (table != null && chosen.size() > 1) {
      chosen =
          chosen.stream()
              .filter(sheet -> TargetTable.letters(sheet).equals(TargetTable.letters(table)))
              .toList();
    }
    if (chosen.isEmpty()) {
      throw Failure.fatal(
          "%s has these sheets with cells: %s. Name one after the file, as in '%1$s#NAME'."
              .formatted(
                  bytes.name(),
                  sheets.isEmpty()
                      ? "none"
                      : Terminal.shortened(String.join(", ", sheets.keySet()), 400)));
    }
    if (table == null && wanted == null) {
      notePassedOver(
          bytes.name(),
          sheets.keySet().stream()
              .filter(sheet -> Boolean.FALSE.equals(sheets.get(sheet)))
              .map(sheet -> "the hidden sheet " + sheet)
              .toList());
    }
    for (String sheet : chosen) {
      // Nobody has named a lone sheet that is still called Sheet1, Tabelle1 or the like.
      boolean unnamed = sheets.size() == 1 && sheet.matches("\\p{L}+ ?1|Sheet");
      add(
          book.sheet(sheet),
          table,
          unnamed
              ? bytes.name().replaceFirst("(?s).*[/\\\\]", "").replaceFirst("\\.\\w+$", "")
              : sheet);
    }
  }

  private void add(Input input, @Nullable String table, String ownName) {
    all.add(new NamedInput(input, table == null ? ownName : table, table != null, null));
  }

  private InputBytes open(Path file, String name) throws IOException {
    InputBytes bytes = new InputBytes(file, name);
    opened.add(bytes);
    return bytes;
  }

  /** The files that fit a pattern, by name. The search goes no deeper than the pattern does. */
  private static List<Path> matching(String pattern) throws IOException {
    String slashed = pattern.replace(File.separatorChar, '/');
    Matcher wildcard = WILDCARD.matcher(slashed);
    int start = wildcard.find() ? slashed.lastIndexOf('/', wildcard.start()) + 1 : 0;
    Path base = Path.of(slashed.substring(0, start));
    String rest = slashed.substring(start);
    int depth = rest.contains("**") ? Integer.MAX_VALUE : rest.split("/", -1).length;
    try (Stream<Path> files = Files.walk(base, depth, FileVisitOption.FOLLOW_LINKS)) {
      PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + rest);
      return files
          .filter(file -> matcher.matches(base.relativize(file)) && Files.isRegularFile(file))
          .filter(file -> !LITTER.matcher(String.valueOf(file.getFileName())).matches())
          .sorted()
          .toList();
    } catch (PatternSyntaxException noPattern) {
      throw new NoSuchFileException(pattern);
    } catch (UncheckedIOException failure) {
      throw Failure.of(Objects.requireNonNull(failure.getCause()));
    }
  }
}
