package dev.winnow.it.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A page of Markdown, named by its path from the repository's root. */
record Page(String name, String text) {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private static final Pattern FENCED =
      Pattern.compile("(?ms)^ *```(\\w*)(?: file=(\\S+))?[^\\n]*\\n(.*?)^ *```");

  /**
   * A fenced block.
   *
   * @param file the name under which the reader is to save it, or null
   * @param output what the {@code text} block after a {@code sh} block shows, or null
   */
  record Block(String language, String file, String text, String output) {
    boolean isShell() {
      return language.equals("sh");
    }
  }

  static Page of(String name) throws IOException {
    return new Page(name, Files.readString(ROOT.resolve(name)).replace("\r\n", "\n"));
  }

  List<Block> blocks() {
    List<Block> blocks = new ArrayList<>();
    for (var match : FENCED.matcher(text).results().toList()) {
      Block last = blocks.isEmpty() ? null : blocks.get(blocks.size() - 1);
      if (match.group(1).equals("text") && last != null && last.isShell() && last.output == null) {
        blocks.set(blocks.size() - 1, new Block(last.language, null, last.text, match.group(3)));
      } else {
        blocks.add(new Block(match.group(1), match.group(2), match.group(3), null));
      }
    }
    return blocks;
  }

  String prose() {
    return FENCED.matcher(text).replaceAll("");
  }

  /** The targets of its links and images, apart from those on the web. */
  List<String> links() {
    return inProse("\\]\\((?!https?:)([^)\\s]+)\\)");
  }

  /** The anchors that GitHub gives its headings. */
  List<String> anchors() {
    return inProse("(?m)^#+ (.*)").stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  List<String> inProse(String pattern) {
    return Pattern.compile(pattern).matcher(prose()).results().map(hit -> hit.group(1)).toList();
  }

  @Override
  public String toString() {
    return name;
  }
}
