/** Real BGP routers, each configured in its own language and questioned through its own command line. */
@NullMarked
package dev.foghorn.lab.router;

import org.jspecify.annotations.NullMarked;
