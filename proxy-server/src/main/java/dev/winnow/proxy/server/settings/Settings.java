package dev.winnow.proxy.server.settings;

import dev.winnow.internal.options.Options;
import dev.winnow.internal.options.WinnowUrl;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The proxy's settings, checked and with their defaults filled in.
 *
 * @param options Winnow's options, by their usual spellings
 * @param errorCeiling null if clients may name any limit
 */
public record Settings(
    Address listen,
    boolean allowsTrustedLogins,
    Target target,
    Limits limits,
    Tls tls,
    @Nullable SideAccount side,
    @Nullable Address metrics,
    Map<String, String> options,
    Options checkedOptions,
    @Nullable ErrorCeiling errorCeiling) {

  /** How many, how large and how long. */
  public record Limits(
      int connections,
      int packetBytes,
      long rejectBytes,
      Duration stall,
      Duration login,
      Duration connect,
      Duration shutdown) {}

  /** TLS on both sides. The certificate and its key are given together or not at all. */
  public record Tls(
      @Nullable Path certificate,
      @Nullable Path key,
      boolean required,
      TargetTls target,
      @Nullable Path targetAuthority) {}

  /** Whether the target is reached over TLS, and how far its certificate is checked. */
  public enum TargetTls {
    VERIFY,
    VERIFY_CA,
    UNVERIFIED,
    OFF,
    MIRROR,
    MIRROR_UNVERIFIED;

    public boolean checksNothing() {
      return this == OFF || this == UNVERIFIED || this == MIRROR_UNVERIFIED;
    }
  }

  /** The proxy's own account. */
  public record SideAccount(String url, @Nullable String user, @Nullable String password) {
    @Override
    public String toString() {
      return "the account of --side-url";
    }
  }

  /**
   * Checks settings, whose keys are those of the properties file.
   *
   * @throws SettingException at the first mistake
   */
  public static Settings of(Map<String, String> written) {
    GivenSettings given = new GivenSettings(written);
    Options options = given.checkedOptions();
    Target target = Target.parse(given.text(Setting.TARGET, ""));
    String metrics = given.text(Setting.METRICS);
    return new Settings(
        Address.parse(Setting.LISTEN, given.text(Setting.LISTEN, ""), target.family().proxyPort),
        given.isOn(Setting.ALLOW_TRUSTED_LOGINS),
        target,
        new Limits(
            given.count(Setting.MAX_CONNECTIONS, "500"),
            (int) given.bytes(Setting.MAX_PACKET, "64M", 1),
            given.bytes(Setting.REJECT_SHARE, "5G", 1024),
            given.time(Setting.STALL_TIMEOUT, "60s"),
            given.time(Setting.LOGIN_TIMEOUT, "8s"),
            given.time(Setting.CONNECT_TIMEOUT, "5s"),
            given.time(Setting.SHUTDOWN_TIMEOUT, "20s")),
        tls(given, target),
        side(given, options),
        metrics == null ? null : Address.parse(Setting.METRICS, metrics, Address.NO_DEFAULT),
        given.options(),
        options,
        ErrorCeiling.of(given, options));
  }

  private static Tls tls(GivenSettings given, Target target) {
    Path certificate = given.path(Setting.TLS_CERT);
    Path key = given.path(Setting.TLS_KEY);
    if ((certificate == null) != (key == null)) {
      throw new SettingException(
          "Give --tls-cert and --tls-key together. They may name the same file.");
    }
    boolean required = given.isOn(Setting.REQUIRE_TLS);
    if (required && certificate == null) {
      throw new SettingException(
          "--require-tls needs a certificate. Give --tls-cert and --tls-key.");
    }
    Path authority = given.path(Setting.TARGET_CA);
    // MySQL's clients take TLS unasked, and the server's stock certificate cannot be verified.
    String local =
        target.family() == Target.Family.MYSQL && certificate == null
            ? "mirror-unverified"
            : "mirror";
    String usual = target.address().isLoopback() && authority == null ? local : "verify";
    TargetTls mode =
        switch (given.text(Setting.TARGET_TLS, usual).toLowerCase(Locale.ROOT)) {
          case "verify" -> TargetTls.VERIFY;
          case "verify-ca" -> TargetTls.VERIFY_CA;
          case "unverified" -> TargetTls.UNVERIFIED;
          case "off" -> TargetTls.OFF;
          case "mirror" -> TargetTls.MIRROR;
          case "mirror-unverified" -> TargetTls.MIRROR_UNVERIFIED;
          default ->
              throw new SettingException(
                  "--target-tls must be verify, verify-ca, unverified, off, mirror or mirror-unverified.");
        };
    if (authority != null && mode.checksNothing()) {
      throw new SettingException(
          "This --target-tls checks no certificate, so --target-ca would be ignored. Leave one of them out.");
    }
    if (authority == null && mode == TargetTls.VERIFY_CA) {
      throw new SettingException(
          "--target-tls verify-ca needs --target-ca: without it, any public certificate would pass.");
    }
    return new Tls(certificate, key, required, mode, authority);
  }

  private static @Nullable SideAccount side(GivenSettings given, Options options) {
    String url = given.text(Setting.SIDE_URL);
    String user = given.text(Setting.SIDE_USER);
    if (url == null) {
      String needing =
          options.rejectTable() != null
              ? "rejectTable"
              : options.run() != null ? "run" : user != null ? "--side-user" : null;
      if (needing != null) {
        throw new SettingException(
            needing
                + " needs an account of the proxy's own. Give --side-url and --side-user, and the password in WINNOW_SIDE_PASSWORD.");
      }
      return null;
    }
    if (!url.startsWith("jdbc:") || WinnowUrl.accepts(url)) {
      throw new SettingException(
          "--side-url needs the vendor's JDBC URL, as in jdbc:postgresql://db:5432/claims.");
    }
    return new SideAccount(url, user, given.text(Setting.SIDE_PASSWORD));
  }
}
