package dev.winnow.proxy.server.settings;

/** A mistake in the settings. Its message names the cause and the remedy, and holds no password. */
public final class SettingException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SettingException(String message) {
    super(message);
  }
}
