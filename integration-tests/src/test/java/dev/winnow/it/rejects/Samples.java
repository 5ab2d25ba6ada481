package dev.winnow.it.rejects;

import static dev.winnow.it.rejects.Sample.object;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.it.servers.Database;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.UUID;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.postgresql.geometric.PGpoint;
import org.postgresql.util.PGInterval;
import org.postgresql.util.PGobject;

/** Values of every JDBC type that a database and its client take. */
@SuppressWarnings("JavaUtilDate")
final class Samples {
  static final ZoneId LOAD_ZONE = ZoneId.of("America/New_York");
  private static final String TEXT = "a\"\\\n\t'é\u2028\uD83D\uDE00 ";
  private static final byte[] BYTES = {0, -1, 92, 39, -128, 10};
  private static final int SPOOLED = 270_000;

  private final Database kind;
  private final boolean mySql;
  private final List<Sample> all = new ArrayList<>();

  private Samples(Database kind) {
    this.kind = kind;
    this.mySql = kind == Database.MYSQL || kind == Database.MARIADB;
  }

  /** To be called while {@link #LOAD_ZONE} is the default. */
  static List<Sample> of(Database kind) throws SQLException {
    Samples samples = new Samples(kind);
    samples.numbers();
    samples.textAndBytes();
    samples.times();
    switch (kind) {
      case POSTGRESQL -> samples.postgres();
      case H2 -> samples.h2();
      case MYSQL, MARIADB -> samples.mySql();
      case SQLITE, HSQLDB ->
          samples.add(object(kind == Database.SQLITE ? "TEXT" : "UUID", new UUID(1, 2)));
    }
    return samples.all;
  }

  private void add(Sample... samples) {
    all.addAll(List.of(samples));
  }

  private void add(String column, Sample.Setter setter) {
    all.add(new Sample(column, setter));
  }

  private void numbers() {
    add("BOOLEAN", (s, i) -> s.setBoolean(i, true));
    add("SMALLINT", (s, i) -> s.setByte(i, Byte.MIN_VALUE));
    add("SMALLINT", (s, i) -> s.setShort(i, Short.MIN_VALUE));
    add("INT", (s, i) -> s.setInt(i, Integer.MIN_VALUE));
    add("INT", (s, i) -> s.setNull(i, Types.INTEGER));
    add("BIGINT", (s, i) -> s.setLong(i, Long.MAX_VALUE));
    add(
        "DECIMAL(38,10)",
        (s, i) -> s.setBigDecimal(i, new BigDecimal("-1234567890123456789012345678.0123456789")));
    add("DECIMAL(9,0)", (s, i) -> s.setBigDecimal(i, new BigDecimal("1E+3")));
    add("VARCHAR(20)", (s, i) -> s.setBigDecimal(i, new BigDecimal("12.50")));
    add("DECIMAL(9,4)", (s, i) -> s.setObject(i, new BigDecimal("1.2391"), Types.DECIMAL, 2));
    add("REAL", (s, i) -> s.setFloat(i, 0.1f));
    add("DOUBLE PRECISION", (s, i) -> s.setFloat(i, 0.1f));
    for (double number : new double[] {0.1 + 0.2, 1e10, Double.MAX_VALUE, 1e-300, -0.0}) {
      add("DOUBLE PRECISION", (s, i) -> s.setDouble(i, number));
    }
    if (kind == Database.H2 || kind == Database.POSTGRESQL) {
      add(object("DOUBLE PRECISION", Double.NaN), object("REAL", Float.NEGATIVE_INFINITY));
    }
    add(
        object("DECIMAL(30,0)", BigInteger.TEN.pow(25)),
        object("INT", "42", Types.INTEGER),
        object("DECIMAL(5,2)", 1.9, Types.INTEGER));
  }

  private void textAndBytes() {
    String clob = mySql ? "LONGTEXT" : kind == Database.POSTGRESQL ? "TEXT" : "CLOB";
    String blob = mySql ? "LONGBLOB" : kind == Database.POSTGRESQL ? "BYTEA" : "BLOB";
    byte[] large = new byte[SPOOLED];
    new Random(1).nextBytes(large);
    String lengthy = TEXT.repeat(SPOOLED / 10);
    add("VARCHAR(20)", (s, i) -> s.setString(i, TEXT));
    add("VARCHAR(20)", (s, i) -> s.setString(i, ""));
    add("CHAR(5)", (s, i) -> s.setString(i, "007"));
    add(kind == Database.POSTGRESQL ? blob : "VARBINARY(9)", (s, i) -> s.setBytes(i, BYTES));
    add(blob, (s, i) -> s.setBytes(i, new byte[0]));
    add(blob, (s, i) -> s.setNull(i, Types.BINARY));
    add(blob, (s, i) -> s.setBinaryStream(i, new ByteArrayInputStream(large), large.length));
    add(clob, (s, i) -> s.setCharacterStream(i, new StringReader(TEXT), TEXT.length()));
    add(
        clob,
        (s, i) ->
            s.setCharacterStream(
                i, new StringReader(lengthy.replace("\uD83D\uDE00", "ab")), lengthy.length()));
    for (int length : new int[] {5, SPOOLED}) {
      add(
          clob,
          (s, i) ->
              s.setAsciiStream(
                  i, new ByteArrayInputStream("x".repeat(length).getBytes(UTF_8)), length));
    }
    if (kind != Database.SQLITE) {
      boolean oid = kind == Database.POSTGRESQL;
      add(oid ? "OID" : blob, (s, i) -> s.setBlob(i, new SerialBlob(BYTES)));
      add(oid ? "OID" : clob, (s, i) -> s.setClob(i, new SerialClob("clob".toCharArray())));
    }
    if (kind != Database.SQLITE && kind != Database.POSTGRESQL) {
      add("VARCHAR(20)", (s, i) -> s.setNString(i, TEXT));
      add(clob, (s, i) -> s.setNClob(i, new StringReader(TEXT), TEXT.length()));
    }
  }

  private void times() {
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    Calendar berlin = Calendar.getInstance(TimeZone.getTimeZone("Europe/Berlin"));
    Timestamp summer = Timestamp.valueOf("2026-07-01 23:30:00.123456");
    OffsetDateTime india = OffsetDateTime.parse("2026-07-01T03:04:05.123456+05:30");
    add("DATE", (s, i) -> s.setDate(i, Date.valueOf("1999-12-31")));
    add("DATE", (s, i) -> s.setDate(i, Date.valueOf("1500-03-01")));
    add("DATE", (s, i) -> s.setDate(i, new Date(summer.getTime())));
    add("DATE", (s, i) -> s.setDate(i, new Date(summer.getTime()), tokyo));
    add("TIME(6)", (s, i) -> s.setTime(i, Time.valueOf("23:59:58")));
    add("TIME(6)", (s, i) -> s.setTime(i, new Time(summer.getTime())));
    add("TIME(6)", (s, i) -> s.setTime(i, Time.valueOf("23:59:58"), tokyo));
    add(
        object("DATE", LocalDate.of(1500, 3, 1)),
        object("TIME(6)", LocalTime.parse("01:02:03.456789")));
    List<String> columns =
        mySql
            ? List.of("DATETIME(6)", "TIMESTAMP(6) NULL")
            : kind == Database.SQLITE
                ? List.of("TIMESTAMP")
                : List.of("TIMESTAMP(6)", "TIMESTAMP(6) WITH TIME ZONE");
    for (String column : columns) {
      add(column, (s, i) -> s.setTimestamp(i, summer));
      add(column, (s, i) -> s.setTimestamp(i, summer, tokyo));
      // Both of the hours that repeat when clocks go back.
      for (int hour = 0; hour < 2; hour++) {
        Timestamp inNewYork =
            Timestamp.from(Instant.parse("2026-11-01T05:30:00Z").plus(Duration.ofHours(hour)));
        Timestamp inBerlin =
            Timestamp.from(Instant.parse("2026-10-25T00:30:00Z").plus(Duration.ofHours(hour)));
        add(column, (s, i) -> s.setTimestamp(i, inNewYork));
        add(column, (s, i) -> s.setTimestamp(i, inBerlin, berlin));
      }
      // The second does not exist in the load's zone.
      add(
          object(column, summer.toLocalDateTime()),
          object(column, LocalDateTime.parse("2026-03-08T02:30")),
          object(column, india));
      add(
          object(
              column,
              "2026-07-01 12:00:00",
              kind == Database.POSTGRESQL ? Types.OTHER : Types.VARCHAR));
      add(object(column, new java.util.Date(summer.getTime()), Types.TIMESTAMP));
      if (kind != Database.POSTGRESQL && kind != Database.HSQLDB) {
        add(
            object(column, india.toInstant()),
            object(column, india.atZoneSameInstant(ZoneId.of("Asia/Tokyo"))));
      }
    }
    if (!mySql) {
      add(object("TIME WITH TIME ZONE", india.toOffsetTime().withNano(0)));
    }
  }

  private void postgres() throws SQLException {
    PGobject json = new PGobject();
    json.setType("jsonb");
    json.setValue("{\"a\": [1.50, \"é\"]}");
    Map<String, Object[]> arrays =
        Map.of(
            "int4", new Integer[][] {{1, null}, {3, 4}},
            "text", new String[] {TEXT, "NULL", null, "{,}"},
            "bytea", new byte[][] {BYTES, null},
            "uuid", new UUID[] {new UUID(1, 2)},
            "float8", new Double[] {Double.NaN, -0.0, 0.1},
            "numeric", new BigDecimal[] {new BigDecimal("1.50")},
            "date", new Date[] {Date.valueOf("2026-01-02")},
            "timestamptz", new Timestamp[] {Timestamp.valueOf("2026-07-01 23:30:00.123456")},
            "timetz", new String[] {"01:02:03.456789+05:30"},
            "bool", new Boolean[0]);
    new TreeMap<>(arrays)
        .forEach(
            (type, elements) ->
                add(
                    type + "[]",
                    (s, i) -> s.setArray(i, s.getConnection().createArrayOf(type, elements))));
    add(
        object("JSONB", json),
        object("JSON", "{\"a\":  1}", Types.OTHER),
        object("INET", "192.0.2.0/24", Types.OTHER));
    add(
        object("INTERVAL", new PGInterval(1, -2, 3, 4, 5, 6.789)),
        object("POINT", new PGpoint(0.1, -2)));
    add(
        object("UUID", new UUID(1, 2)),
        object("BIGINT[]", new long[] {Long.MIN_VALUE}),
        object("BIT(3)", "101", Types.OTHER));
    add(
        object("TIMESTAMP", new Timestamp(org.postgresql.PGStatement.DATE_POSITIVE_INFINITY)),
        object("DATE", LocalDate.MAX));
    add(object("TIMESTAMPTZ", new Timestamp(-70_000_000_000_000L)));
    add("XML", Samples::setXml);
  }

  private void h2() {
    add("INT ARRAY ARRAY", (s, i) -> s.setObject(i, new Integer[][] {{1, null}, {3}}));
    add("VARBINARY ARRAY", (s, i) -> s.setObject(i, new byte[][] {null, BYTES}));
    add(
        "TIMESTAMP WITH TIME ZONE ARRAY",
        (s, i) ->
            s.setArray(
                i,
                s.getConnection()
                    .createArrayOf(
                        "TIMESTAMP", new Object[] {Timestamp.valueOf("2026-07-01 23:30:00")})));
    add(
        object("UUID", new UUID(1, 2)),
        object("VARCHAR(9)", "a" + (char) 0xD800),
        object("JSON", "[1]".getBytes(UTF_8)));
    add(
        object("INTERVAL DAY TO SECOND", Duration.ofMillis(90_061_001)),
        object("INTERVAL YEAR TO MONTH", Period.of(1, 2, 0)));
    add(
        object("INTERVAL DAY", org.h2.api.Interval.ofDays(3)),
        object("JAVA_OBJECT", new ArrayList<>(List.of(1)), Types.JAVA_OBJECT));
    add(object("TIMESTAMP(9)", Timestamp.valueOf("2026-01-01 00:00:00.123456789")));
    add("CLOB", Samples::setXml);
  }

  private void mySql() {
    add(
        object("JSON", "{\"a\": 1}"),
        object("BIT(9)", 257),
        object("YEAR", 2026),
        object("ENUM('a','b')", "b"));
    add(
        object("BIGINT UNSIGNED", BigInteger.TWO.pow(64).subtract(BigInteger.ONE)),
        object("TIME(3)", Duration.ofHours(100)));
    add("VARCHAR(99)", (s, i) -> s.setURL(i, Samples.class.getResource("/java/lang/Object.class")));
    if (kind == Database.MYSQL) {
      add("TEXT", Samples::setXml);
    }
  }

  private static void setXml(PreparedStatement statement, int index) throws SQLException {
    SQLXML xml = statement.getConnection().createSQLXML();
    xml.setString("<a b=\"é\"/>");
    statement.setSQLXML(index, xml);
  }
}
