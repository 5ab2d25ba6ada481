package dev.winnow.it.frameworks;

import org.jooq.TableField;
import org.jooq.UniqueKey;
import org.jooq.impl.DSL;
import org.jooq.impl.Internal;
import org.jooq.impl.SQLDataType;
import org.jooq.impl.TableImpl;
import org.jooq.impl.UpdatableRecordImpl;

/** The claim tables as jOOQ's code generator would describe them, cut down to what a load uses. */
final class JooqTables {
  static final Claims CLAIMS = new Claims();
  static final Lines LINES = new Lines();

  private JooqTables() {}

  static final class Claims extends TableImpl<ClaimRecord> {
    final TableField<ClaimRecord, Integer> id =
        createField(DSL.name("id"), SQLDataType.INTEGER.identity(true));
    final TableField<ClaimRecord, String> reference =
        createField(DSL.name("reference"), SQLDataType.VARCHAR);

    private Claims() {
      super(DSL.name("claims"));
    }

    @Override
    public Class<ClaimRecord> getRecordType() {
      return ClaimRecord.class;
    }

    @Override
    public UniqueKey<ClaimRecord> getPrimaryKey() {
      return Internal.createUniqueKey(this, id);
    }
  }

  static final class Lines extends TableImpl<LineRecord> {
    final TableField<LineRecord, Integer> id =
        createField(DSL.name("id"), SQLDataType.INTEGER.identity(true));
    final TableField<LineRecord, Integer> claimId =
        createField(DSL.name("claim_id"), SQLDataType.INTEGER);
    final TableField<LineRecord, String> label =
        createField(DSL.name("label"), SQLDataType.VARCHAR);
    final TableField<LineRecord, Integer> productId =
        createField(DSL.name("product_id"), SQLDataType.INTEGER);
    final TableField<LineRecord, Integer> amount =
        createField(DSL.name("amount"), SQLDataType.INTEGER);

    private Lines() {
      super(DSL.name("claim_lines"));
    }

    @Override
    public Class<LineRecord> getRecordType() {
      return LineRecord.class;
    }

    @Override
    public UniqueKey<LineRecord> getPrimaryKey() {
      return Internal.createUniqueKey(this, id);
    }
  }

  static final class ClaimRecord extends UpdatableRecordImpl<ClaimRecord> {
    ClaimRecord() {
      super(CLAIMS);
    }
  }

  static final class LineRecord extends UpdatableRecordImpl<LineRecord> {
    LineRecord() {
      super(LINES);
    }
  }
}
