class AddProducts < ActiveRecord::Migration[6.1]
  def up
    execute "INSERT INTO products (name) VALUES ('bolt'), ('nut'), ('washer')"
    add_column :orders, :lines_count, :integer, null: false, default: 0
  end
end
