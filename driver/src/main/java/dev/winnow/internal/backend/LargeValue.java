package dev.winnow.internal.backend;

import java.io.InputStream;
import java.io.Reader;

/** A value that is too large to keep in memory. It can be read until its transaction ends. */
public interface LargeValue {
  /** Whether it is characters, not bytes. */
  boolean text();

  /** How many characters or bytes it has. */
  long length();

  /** Reads its bytes; for text, its UTF-16 code units, high byte first. */
  InputStream bytes();

  /** Reads its characters. */
  Reader characters();
}
