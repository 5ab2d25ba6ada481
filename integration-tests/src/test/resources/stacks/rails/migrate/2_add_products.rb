class AddProducts < ActiveRecord::Migration[6.1]
  def up
    execute "INSERT INTO products (name) VALUES ('bolt'), ('nut'), (#{connection.quote(ENV.fetch("LAST_PRODUCT"))})"
    add_column :orders, :lines_count, :integer, null: false, default: 0
  end
end
