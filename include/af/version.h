/**
 * @file
 * The level of the ArrayFire API that these headers describe.
 */
#ifndef AF_VERSION_H
#define AF_VERSION_H

#define AF_VERSION "3.10.0"        /**< The level as text. */
#define AF_VERSION_MAJOR 3         /**< The major level. */
#define AF_VERSION_MINOR 10        /**< The minor level. */
#define AF_VERSION_PATCH 0         /**< The patch level. */
#define AF_API_VERSION_CURRENT 310 /**< The level as one number. */

#ifndef AF_API_VERSION
#define AF_API_VERSION AF_API_VERSION_CURRENT /**< The level that the program asks for. */
#endif

#endif
