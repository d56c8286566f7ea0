<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.foghorn</groupId>
    <artifactId>foghorn</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>foghorn-linux</artifactId>
  <description>Sockets and the event loop, through the FFM API</description>

  <dependencies>
    <dependency>
      <groupId>dev.foghorn</groupId>
      <artifactId>foghorn-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
