navigator.geolocation.getCurrentPosition(({ coords }) => console.log(coords.latitude, coords.longitude));
