<?xml version="1.0" encoding="UTF-8"?>
<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" version="3.1">
  <package>dev.winnow.it.frameworks.springdata</package>
  <entity class="PurchaseOrder" access="FIELD">
    <attributes>
      <id name="id"><generated-value strategy="SEQUENCE"/></id>
    </attributes>
  </entity>
  <entity class="OrderLine" access="FIELD">
    <attributes>
      <id name="id"><generated-value strategy="SEQUENCE"/></id>
    </attributes>
  </entity>
</entity-mappings>
