<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.foghorn</groupId>
    <artifactId>foghorn</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>foghorn-app</artifactId>
  <description>The controller, the speaker and the command line</description>

  <dependencies>
    <dependency>
      <groupId>dev.foghorn</groupId>
      <artifactId>foghorn-protocol</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.foghorn</groupId>
      <artifactId>foghorn-linux</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.foghorn</groupId>
      <artifactId>foghorn-kube</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
  </dependencies>
</project>
