package dev.winnow.cli.rejects.source;

import java.util.Locale;

/** What has become of a reject since it was recorded. */
public enum RejectState {
  /** Its row is still to be mended, or given up. */
  OPEN,
  LOADED,
  DISMISSED;

  /** As the history and the commands spell it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
