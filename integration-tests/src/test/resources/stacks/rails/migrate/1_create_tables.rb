class CreateTables < ActiveRecord::Migration[6.1]
  def change
    create_table(:products) { |t| t.string :name, limit: 20, null: false }
    create_table :orders do |t|
      t.string :code, limit: 20, null: false, index: { unique: true }
      t.string :customer, limit: 20, null: false
      t.timestamps
    end
    create_table :order_lines do |t|
      t.references :order, :product, null: false, foreign_key: true
      t.string :label, limit: 50, null: false
      t.integer :quantity, null: false
      t.check_constraint "quantity >= 0"
    end
  end
end
