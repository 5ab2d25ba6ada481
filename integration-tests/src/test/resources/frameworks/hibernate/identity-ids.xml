<?xml version="1.0" encoding="UTF-8"?>
<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" version="3.2">
  <package>dev.winnow.it.frameworks</package>
  <entity class="ClaimEntity" access="FIELD">
    <attributes>
      <id name="id"><generated-value strategy="IDENTITY"/></id>
    </attributes>
  </entity>
  <entity class="LineEntity" access="FIELD">
    <attributes>
      <id name="id"><generated-value strategy="IDENTITY"/></id>
    </attributes>
  </entity>
</entity-mappings>
