package dev.winnow.it.frameworks;

import dev.winnow.it.frameworks.Claim.Line;
import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.SelectKey;

/** The forms of insert that MyBatis offers. */
interface MyBatisMapper {
  String INTO_LINES = "INSERT INTO claim_lines (id, claim_id, label, product_id, amount) VALUES ";

  /** A claim into which MyBatis can write the generated key. */
  final class NewClaim {
    final String reference;
    Integer id;

    NewClaim(Claim claim) {
      this.reference = claim.reference();
    }
  }

  @Insert("INSERT INTO claims (id, reference) VALUES (#{id}, #{reference})")
  int insertClaim(Claim claim);

  @Insert("INSERT INTO claims (reference) VALUES (#{reference})")
  @Options(useGeneratedKeys = true, keyProperty = "id", keyColumn = "id")
  int insertForKey(NewClaim claim);

  @Insert(
      """
      <script>
        INSERT INTO claims (reference) VALUES
        <foreach collection="list" item="claim" separator=",">(#{claim.reference})</foreach>
      </script>
      """)
  @Options(useGeneratedKeys = true, keyProperty = "id", keyColumn = "id")
  int insertAllForKeys(List<NewClaim> claims);

  @Insert("INSERT INTO claims (reference) VALUES (#{reference})")
  @SelectKey(
      databaseId = "MYSQL",
      statement = "SELECT LAST_INSERT_ID()",
      keyProperty = "id",
      before = false,
      resultType = int.class)
  @SelectKey(
      databaseId = "POSTGRESQL",
      statement = "SELECT currval('claims_id_seq')",
      keyProperty = "id",
      before = false,
      resultType = int.class)
  int insertAndSelectKey(NewClaim claim);

  @Insert(INTO_LINES + "(#{line.id}, #{key}, #{line.label}, #{line.productId}, #{line.amount})")
  void insertLine(@Param("key") Integer key, @Param("line") Line line);

  @Insert(
      "<script>"
          + INTO_LINES
          + """
          <foreach collection="lines" item="line" separator=",">
            (#{line.id}, #{key}, #{line.label}, #{line.productId}, #{line.amount})
          </foreach>
          </script>
          """)
  void insertLines(@Param("key") Integer key, @Param("lines") List<Line> lines);

  @Insert(
      databaseId = "MYSQL",
      value = INTO_LINES + "(#{id}, LAST_INSERT_ID(), #{label}, #{productId}, #{amount})")
  @Insert(
      databaseId = "POSTGRESQL",
      value = INTO_LINES + "(#{id}, currval('claims_id_seq'), #{label}, #{productId}, #{amount})")
  void insertLineUnderLastKey(Line line);
}
