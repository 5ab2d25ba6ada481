package dev.winnow.proxy.mysql.packet;

/** The first bytes of the client's commands. */
public final class CommandCode {
  public static final int QUIT = 0x01;
  public static final int INIT_DB = 0x02;
  public static final int QUERY = 0x03;
  public static final int FIELD_LIST = 0x04;
  public static final int REFRESH = 0x07;
  public static final int SHUTDOWN = 0x08;
  public static final int STATISTICS = 0x09;
  public static final int PROCESS_INFO = 0x0A;
  public static final int KILL = 0x0C;
  public static final int DEBUG = 0x0D;
  public static final int PING = 0x0E;
  public static final int CHANGE_USER = 0x11;
  public static final int PREPARE = 0x16;
  public static final int EXECUTE = 0x17;
  public static final int LONG_DATA = 0x18;
  public static final int CLOSE = 0x19;
  public static final int RESET = 0x1A;
  public static final int SET_OPTION = 0x1B;
  public static final int FETCH = 0x1C;
  public static final int RESET_CONNECTION = 0x1F;

  private CommandCode() {}
}
