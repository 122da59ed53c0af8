# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
kernel=debug
tests=(observe:debugfs limits:clients)

skeleton() {
	replace kmod/client.c 'mutex_lock(&dev->clients_lock);
	if (dev->nr_clients <' 'hdrv_device_lock(dev);
	mutex_lock(&dev->clients_lock);
	if (dev->removed) {
		err = -ENODEV;
	} else if (dev->nr_clients <'
	replace kmod/client.c 'mutex_unlock(&dev->clients_lock);
	return err;' 'mutex_unlock(&dev->clients_lock);
	hdrv_device_unlock(dev);
	return err;'
}
