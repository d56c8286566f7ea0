/** Which writes make a Service's status objects true. The layer 2 and BGP kinds follow the same rules. */
@NullMarked
package dev.foghorn.core.status;

import org.jspecify.annotations.NullMarked;
