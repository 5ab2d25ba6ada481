<?xml version="1.0" encoding="UTF-8"?>
<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" version="3.2">
  <package>dev.winnow.it.frameworks</package>
  <sequence-generator name="ids" sequence-name="ids" allocation-size="50"/>
  <entity class="ClaimEntity" access="FIELD">
    <attributes>
      <id name="id"><generated-value strategy="SEQUENCE" generator="ids"/></id>
    </attributes>
  </entity>
  <entity class="LineEntity" access="FIELD">
    <attributes>
      <id name="id"><generated-value strategy="SEQUENCE" generator="ids"/></id>
    </attributes>
  </entity>
</entity-mappings>
