package dev.winnow.it.frameworks.springdata;

import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.query.Param;

interface OrderRepository extends JpaRepository<PurchaseOrder, Long> {
  PurchaseOrder findByReference(String reference);

  @Modifying(flushAutomatically = true)
  @Query("update PurchaseOrder o set o.status = :status where o.id = :id")
  int setStatus(@Param("id") Long id, @Param("status") String status);
}
