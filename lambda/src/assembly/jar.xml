<?xml version="1.0" encoding="UTF-8"?>
<!-- What a start with a bundled manifest needs, for FunctionLoader. Nothing in lib/ may depend on it. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>jar</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets>
    <dependencySet>
      <includes>
        <include>dev.waybill:*</include>
        <include>com.fasterxml.jackson.core:jackson-core</include>
        <include>commons-codec:*</include>
        <include>org.snakeyaml:*</include>
        <include>org.crac:*</include>
      </includes>
      <unpack>true</unpack>
      <unpackOptions>
        <excludes>
          <exclude>dev/waybill/lambda/*Handler.class</exclude>
          <exclude>dev/waybill/lambda/FunctionLoader.class</exclude>
          <exclude>%regex[org/apache/commons/codec/(?!digest/Blake3).*]</exclude>
          <exclude>**/module-info.class</exclude>
          <exclude>META-INF/MANIFEST.MF</exclude>
          <exclude>META-INF/versions/**</exclude>
        </excludes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
