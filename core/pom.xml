<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.foghorn</groupId>
    <artifactId>foghorn</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>foghorn-core</artifactId>
  <description>Pure decisions: configuration, allocation and election</description>

  <dependencies>
    <dependency>
      <groupId>com.github.seancfoley</groupId>
      <artifactId>ipaddress</artifactId>
      <version>5.6.2</version>
    </dependency>
  </dependencies>
</project>
